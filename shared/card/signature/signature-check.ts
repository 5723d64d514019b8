/** The public members of a JSON Web Key. */
export interface PublicKey {
  kty: string;
  kid?: string;
  alg?: string;
  use?: string;
  crv?: string;
  x?: string;
  y?: string;
  n?: string;
  e?: string;
  /** Epoch seconds. */
  exp?: number;
  revoked?: boolean;
}

export interface TrustedKey {
  /** RFC 7638. */
  thumbprint: string;
  key: PublicKey;
  /** The address of the one agent for which it is trusted. Without it, it is trusted for all. */
  agent?: string;
}

/** Best first. */
export const SIGNATURE_LABELS = {
  trusted: 'verified with a trusted key',
  intact: 'intact, with the card’s own key',
  'non-standard': 'valid only in a non-standard form',
  tampered: 'tampered',
  refused: 'refused',
  malformed: 'malformed',
  'key-unavailable': 'key unavailable',
} as const;
export type SignatureVerdict = keyof typeof SIGNATURE_LABELS;

export interface SignatureCheck {
  kid?: string;
  /** It holds over the whole card in the specification's form. `verdict` says whose key it was. */
  verified: boolean;
  verdict: SignatureVerdict;
  /** What the verdict means for this signature, in a sentence or two. */
  detail: string;
  alg?: string;
  jku?: string;
  /** `jku` lies on another origin, and is fetched only when the user asks. */
  keysWithheld?: boolean;
  /** The key under which it holds. */
  key?: PublicKey;
  thumbprint?: string;
  /** The name of the form that matched, and its bytes where they are not the canonical ones. */
  form?: string;
  payload?: string;
  /** JSON pointers to what that form leaves out. */
  unsigned?: string[];
}

/** One good signature is enough (§8.4.3), except that the card's own key cannot outvote one that fails. */
export function overallVerdict(checks: readonly SignatureCheck[]): SignatureVerdict | undefined {
  const has = (verdict: SignatureVerdict): boolean => checks.some((check) => check.verdict === verdict);
  if (has('tampered') && !has('trusted')) return 'tampered';
  return (Object.keys(SIGNATURE_LABELS) as SignatureVerdict[]).find(has);
}
