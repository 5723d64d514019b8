import { z } from 'zod';
import type { Agent } from '../card/agent';
import type { CardReport, CardView, CatalogueEntry } from '../card/card-report';
import type { CardChange } from '../card/diff-cards';
import type { TrustedKey } from '../card/signature/signature-check';
import { method } from './method';

const address = z.object({ address: z.string() });

export const agentsApi = {
  /** Finds the card behind whatever the user typed, and remembers the agent. A catalogue fails with code `catalogue`. */
  connect: method(address).returns<Agent>(),
  /** The remembered agents. Makes no request. */
  list: method(z.void()).returns<Agent[]>(),
  remove: method(address).returns(),
  /** The card that is held, checked. The only request that it may make is for the card's keys. */
  view: method(address).returns<CardView>(),
  /** Asks for the card again: conditionally, or with `force` past every cache. */
  refresh: method(address.extend({ force: z.boolean().optional() })).returns(),
  /** Checks an edited copy of an agent's card, and keeps nothing. */
  check: method(address.extend({ text: z.string() })).returns<CardReport>(),
  /** Replaces the saved overrides. */
  setOverrides: method(address.extend({ overrides: z.record(z.string(), z.string()) })).returns(),
  fetchExtended: method(address).returns(),
  /** The text of any card, to compare with. The agent is not added to the list. */
  fetchCard: method(address).returns<string>(),
  /** What differs between the texts of two cards. */
  compare: method(z.object({ before: z.string(), after: z.string() })).returns<CardChange[]>(),
  /** A data URL. An icon on another origin than the card's is fetched only when `asked`. */
  icon: method(address.extend({ asked: z.boolean().optional() })).returns<string | undefined>(),
  catalogue: method(address).returns<CatalogueEntry[]>(),
  /** Fetches the keys that a signature names on another origin than the card's. */
  fetchKeys: method(address.extend({ jku: z.string() })).returns(),
  trustedKeys: method(z.void()).returns<TrustedKey[]>(),
  /** `text` is a JWKS, one JWK or a PEM public key. Without `agent` the keys are trusted for all. Returns their number. */
  trustKeys: method(z.object({ text: z.string(), agent: z.string().optional() })).returns<number>(),
  distrustKey: method(z.object({ thumbprint: z.string(), agent: z.string().optional() })).returns(),
};

export interface AgentEvents {
  agentsChanged: undefined;
}
