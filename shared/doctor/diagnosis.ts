import type { CallRequest } from '../api/calls';

/** What to do differently in a request. An empty `url` or `tenant` leaves it out. */
export interface Change extends Partial<
  Pick<CallRequest, 'agent' | 'binding' | 'version' | 'url' | 'tenant' | 'restMediaType' | 'base64FileBytes'>
> {
  mode?: 'wait' | 'poll';
  /** Further extensions to ask for. */
  extensions?: string[];
  /** In lower case: headers that the user set, and that should be left to the codec. */
  withoutHeaders?: string[];
}

export interface Remedy {
  /** The words on its button. */
  label: string;
  change: Change;
  /** Makes `change.url` last, in place of the address that the card writes so. An empty URL removes that override. */
  overrides?: string;
  /** Credentials that were protected by TLS would now cross a network without it. */
  exposesCredentials?: boolean;
}

/** The likely cause of a failure, with the evidence for it. All of its text may quote the agent. */
export interface Diagnosis {
  cause: string;
  title: string;
  declared?: string;
  observed: string;
  advice: string;
  /** Most likely first. */
  remedies: Remedy[];
  /** Where to look next: the conformance check's grid of interfaces, or a comparison with the agent's direct card. */
  look?: 'grid' | 'card-diff';
  /** The cure is a credential or a CA, which only the user has. These are the command's options for it. */
  signIn?: string[];
  /** The scopes that the agent asked for when it refused. */
  scopes?: string[];
}

/** Each cause gives a diagnosis when the evidence fits it. Their order is their rank. */
export type Causes<Evidence> = Record<string, (evidence: Evidence) => Omit<Diagnosis, 'cause'> | undefined>;

export function firstCause<Evidence>(causes: Causes<Evidence>, evidence: Evidence): Diagnosis | undefined {
  for (const [cause, diagnose] of Object.entries(causes)) {
    const diagnosis = diagnose(evidence);
    if (diagnosis) return { cause, ...diagnosis };
  }
  return undefined;
}
