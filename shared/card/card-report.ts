import type { Version } from '../protocol/wire';
import type { Finding } from '../rules/finding';
import type { Agent, Route } from './agent';
import type { SignatureCheck } from './signature/signature-check';

/** Whether a client of one version could use a card. `partly` means that a lenient one could. */
export interface ClientVerdict {
  version: Version;
  usable: 'yes' | 'partly' | 'no';
  reason: string;
}

export interface CardFinding extends Finding {
  /** Further places with the same mistake. */
  alsoAt?: string[];
}

export interface CardReport {
  findings: CardFinding[];
  clients: ClientVerdict[];
  signatures: SignatureCheck[];
  /** The bytes that a signature must cover (§8.4.1). Present when the card is signed. */
  canonical?: string;
}

/** How a card was last served. */
export interface Served {
  url: string;
  /** 304 when the server confirmed the copy that we held. */
  status: number;
  /** Epoch milliseconds. */
  at: number;
  /** Seconds from `at` for which calls use this copy without asking again. */
  freshFor: number;
  cacheControl?: string;
  etag?: string;
  lastModified?: string;
  vary?: string;
  /** Found only at the well-known path of releases before 0.3. */
  legacyPath?: boolean;
  recordingId: string;
}

/** All that the card page shows. */
export interface CardView extends CardReport {
  agent: Agent;
  routes: Route[];
  /** The release of the protocol, in words. */
  release: string;
  served?: Served;
  previous?: PreviousCard;
  extended?: ExtendedCard;
}

/** A card as it was before it last changed. */
export interface PreviousCard {
  text: string;
  changedAt: number;
  /** A sentence, if its version stayed the same. */
  unmoved?: string;
}

export interface ExtendedCard extends CardReport {
  text: string;
  recordingId: string;
}

export interface CatalogueEntry {
  name: string;
  description?: string;
  /** What to connect to: a URL, a path, or the card's own JSON. Absent when the entry is none of these. */
  input?: string;
  /** Where the entry says that the agent is. */
  location?: string;
  skills: string[];
  problem?: string;
}
