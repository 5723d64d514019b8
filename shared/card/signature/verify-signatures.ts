import { base64url, calculateJwkThumbprint, errors, flattenedVerify, importJWK } from 'jose';
import { excerpt } from '../../format';
import type { Json } from '../../json/json';
import type { Report } from '../../rules/finding';
import { messageOf } from '../../user-error';
import { Located } from '../located';
import { generationOf } from '../read-interfaces';
import { readSignature, type Signature } from './read-header';
import type { PublicKey, SignatureCheck, TrustedKey } from './signature-check';
import { missingFrom, signedForms, type SignedForm } from './signed-forms';

export interface KeySources {
  /** The keys trusted for this card. */
  trusted: readonly Pick<TrustedKey, 'key' | 'agent'>[];
  /** Resolves to nothing when the URL may not be fetched unasked. */
  fetchKeys(jku: string): Promise<PublicKey[] | undefined>;
}

const MOST_SIGNATURES = 16;
const MOST_KEYS = 16;
const KEY_TYPES: [algorithm: RegExp, kty: string][] = [
  [/^[RP]S(256|384|512)$/, 'RSA'],
  [/^ES(256|384|512)$/, 'EC'],
  [/^(EdDSA|Ed25519)$/, 'OKP'],
];

type Outcome = Omit<SignatureCheck, 'verified'>;
interface Candidate {
  key: PublicKey;
  trusted: boolean;
  /** The signature names this very key, so a failure under it means something. */
  named: boolean;
}
interface Context {
  forms: SignedForm[];
  /** 0.3 defines no canonical form and no header members (0.3§5.5.6). */
  strict: boolean;
  /** The card has one signature. */
  single: boolean;
  sources: KeySources;
  report: Report;
}

/** Checks each signature of a card (§8.4.3). The text must be as received, before any masking. */
export async function verifySignatures(
  cardText: string,
  sources: KeySources,
  report: Report,
): Promise<{ signatures: SignatureCheck[]; canonical?: string }> {
  const card = new Located(JSON.parse(cardText) as Json);
  const entries = card.get('signatures').items;
  const forms = signedForms(cardText);
  let canonical: string;
  try {
    canonical = forms[0]!.payload;
  } catch (error) {
    const detail = `The card has no canonical form under RFC 8785: ${messageOf(error)}.`;
    report('signature/malformed', detail, '/signatures');
    return { signatures: [{ verified: false, verdict: 'malformed', detail }] };
  }
  const context = { forms, strict: generationOf(card) === '1.0', single: entries.length === 1, sources, report };
  const signatures: SignatureCheck[] = [];
  for (const entry of entries.slice(0, MOST_SIGNATURES)) {
    const signature = readSignature(entry, context.strict, report);
    if (typeof signature === 'string') {
      signatures.push({ verified: false, verdict: 'malformed', detail: signature });
      continue;
    }
    const { kid, alg, jku } = signature;
    const outcome = await judge(signature, context);
    signatures.push({ kid, verified: ['trusted', 'intact'].includes(outcome.verdict), alg, jku, ...outcome });
  }
  if (entries.length > MOST_SIGNATURES) {
    const detail = `Only the first ${MOST_SIGNATURES} of ${entries.length} signatures are checked.`;
    signatures.push({ verified: false, verdict: 'refused', detail });
  }
  return { signatures, canonical };
}

async function judge(signature: Signature, context: Context): Promise<Outcome> {
  const { alg, kid, pointer } = signature;
  const fail = (verdict: Outcome['verdict'], detail: string): Outcome => {
    context.report('signature/invalid', detail, pointer);
    return { verdict, detail };
  };
  if (alg.toLowerCase() === 'none') return fail('refused', 'The algorithm is “none”, so nothing was signed.');

  const fits = (key: PublicKey): boolean => key.use !== 'enc' && (!kid || !key.kid || key.kid === kid);
  const trusted = context.sources.trusted
    .filter(({ key }) => fits(key))
    .map(({ key, agent }) => ({ key, trusted: true, named: isMeantFor(signature, key, agent, context) }));
  const byTrusted = await firstMatch(signature, trusted, context);
  if (byTrusted) return byTrusted;

  const own = await ownKeys(signature, context.sources);
  const ownCandidates = own.keys.filter(fits).map((key) => ({ key, trusted: false, named: key.kid === kid }));
  const byOwn = await firstMatch(signature, ownCandidates, context);
  const named = [...trusted, ...ownCandidates].filter((candidate) => candidate.named);
  const name = named[0]?.key.kid ? `key “${excerpt(named[0].key.kid, 60)}”` : 'the key given for it';
  if (byOwn && !named.some((candidate) => candidate.trusted)) return byOwn;
  if (byOwn) return fail('tampered', `The card’s own key is not ${name}, which you trust.`);

  const usable = named.filter(({ key }) => suits(key, alg));
  if (usable.length > 0) {
    return fail(
      'tampered',
      `The signature does not match the card under ${name} in any known form: the card changed after it was signed, or another key signed it.`,
    );
  }
  if (named.length > 0 && (alg.startsWith('HS') || keyTypeOf(alg))) {
    const { kty, crv, alg: meant } = named[0]!.key;
    return fail(
      'refused',
      `The header asks for ${excerpt(alg, 20)}, but ${name} is a public ${meant ?? crv ?? kty} key.`,
    );
  }
  if (!keyTypeOf(alg)) {
    const detail = alg.startsWith('HS')
      ? `${excerpt(alg, 20)} uses a shared secret, so whoever can check this signature can also forge it.`
      : `The algorithm “${excerpt(alg, 20)}” is not supported.`;
    if (alg.startsWith('HS')) context.report('signature/shared-secret', detail, pointer);
    return { verdict: 'refused', detail };
  }
  return { verdict: 'key-unavailable', detail: own.whyNot, keysWithheld: own.withheld };
}

/** Whether a trusted key is the one that must verify a signature. */
function isMeantFor({ kid, jku }: Signature, key: PublicKey, agent: string | undefined, { single }: Context): boolean {
  // A key from PEM has no id. Given for this agent, it can only be meant for its one signature.
  if (!key.kid) return !!agent && single;
  // Ids such as "key-1" are common, so a key trusted for all agents says nothing against another's signature.
  return key.kid === kid && (!!agent || !jku);
}

async function ownKeys(
  { jku, kid, embedded }: Signature,
  sources: KeySources,
): Promise<{ keys: PublicKey[]; whyNot: string; withheld?: boolean }> {
  const key = kid ? `key “${excerpt(kid, 60)}”` : 'key that fits';
  if (!jku) return { keys: embedded, whyNot: `The signature gives no jku, and you trust no ${key}.` };
  try {
    const fetched = await sources.fetchKeys(jku);
    if (fetched) return { keys: [...fetched, ...embedded], whyNot: `${excerpt(jku, 100)} holds no ${key}.` };
    const whyNot = `The keys are at ${excerpt(jku, 100)}, which did not serve the card, so they are fetched only when you ask.`;
    return { keys: embedded, whyNot, withheld: true };
  } catch (error) {
    return { keys: embedded, whyNot: messageOf(error) };
  }
}

function keyTypeOf(alg: string): string | undefined {
  return KEY_TYPES.find(([algorithm]) => algorithm.test(alg))?.[1];
}

function suits(key: PublicKey, alg: string): boolean {
  return keyTypeOf(alg) === key.kty && (!key.alg || key.alg === alg || key.kty === 'OKP');
}

async function firstMatch(signature: Signature, keys: Candidate[], context: Context): Promise<Outcome | undefined> {
  const { alg } = signature;
  for (const candidate of keys.filter(({ key }) => suits(key, alg)).slice(0, MOST_KEYS)) {
    for (const form of context.forms) {
      try {
        const jws = { protected: signature.protected, signature: signature.signature };
        const key = await importJWK({ ...candidate.key, alg: undefined }, alg);
        await flattenedVerify({ ...jws, payload: base64url.encode(form.payload) }, key, { algorithms: [alg] });
      } catch (error) {
        if (error instanceof errors.JWSSignatureVerificationFailed) continue;
        if (!candidate.named) break;
        return { verdict: 'refused', detail: `The key cannot be used with ${alg}: ${messageOf(error)}.` };
      }
      return describeMatch(signature, candidate, form, context);
    }
  }
  return undefined;
}

async function describeMatch(
  { pointer }: Signature,
  { key, trusted }: Candidate,
  form: SignedForm,
  { forms, strict, report, sources }: Context,
): Promise<Outcome> {
  if (key.revoked || (key.exp !== undefined && key.exp * 1000 < Date.now())) {
    const when = key.revoked
      ? 'was revoked'
      : `expired on ${new Date(Math.max(key.exp!, 0) * 1000).toISOString().slice(0, 10)}`;
    const detail = `The signature matches, but its key ${when}.`;
    report('signature/expired-key', detail, pointer);
    return { verdict: 'refused', detail };
  }
  const canonical = forms[0]!;
  const unsigned =
    form.id === 'as-received' ? [] : missingFrom(canonical.covered, form.covered).map((at) => at.pointer);
  const payload = form === canonical ? undefined : form.payload;
  const match = { key, thumbprint: await calculateJwkThumbprint(key), form: form.name, payload, unsigned };
  const pinned = sources.trusted.some(({ agent }) => agent) ? ' It is not a key that you trust for this agent.' : '';
  const whose = trusted
    ? 'The key is one that you trust.'
    : `The key came from the card itself, which proves nothing about who signed it.${pinned}`;
  if (form.id === 'specification' || (form.id === 'as-received' && !strict)) {
    return {
      ...match,
      verdict: trusted ? 'trusted' : 'intact',
      detail: `The card is unchanged since it was signed. ${whose}`,
    };
  }

  let fault = `The signature holds only in ${form.name}`;
  if (form.id === 'as-received') {
    const kept = missingFrom(form.covered, canonical.covered).map(
      (at) => `${at.pointer.split('/').at(-1)}:${excerpt(JSON.stringify(at.value), 20)}`,
    );
    fault = `The signature fails under §8.4.1, but would verify if ${some([...new Set(kept)])} were kept`;
  }
  const left = unsigned.length > 0 ? `, leaving ${some(unsigned)} unsigned` : '';
  if (strict && form.id !== 'known-fields') report('signature/non-canonical', `${fault}${left}.`, pointer);
  else if (unsigned.length > 0) report('signature/unsigned-fields', `${fault}${left}.`, pointer);
  const blame = left ? 'The rest is unchanged since it was signed.' : 'This is a fault of the signer, not tampering.';
  return { ...match, verdict: 'non-standard', detail: `${fault}${left}. ${blame} ${whose}` };
}

function some(names: string[]): string {
  const shown = names.slice(0, 3).map((name) => excerpt(name, 80));
  return names.length > 3 ? `${shown.join(', ')} and ${names.length - 3} more` : shown.join(', ');
}
