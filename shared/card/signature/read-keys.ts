import type { Json } from '../../json/json';
import { described } from '../../protocol/schema/value-faults';
import { Located } from '../located';
import type { PublicKey } from './signature-check';

const PUBLIC_MEMBERS = ['kid', 'alg', 'use', 'crv', 'x', 'y', 'n', 'e'] as const;
const NEEDED = new Map<string | undefined, string[]>([
  ['RSA', ['n', 'e']],
  ['EC', ['crv', 'x', 'y']],
  ['OKP', ['crv', 'x']],
]);

function entriesOf(json: Json | undefined): Located[] {
  const root = new Located(json);
  return (root.get('keys').present ? root.get('keys') : root).items;
}

function faultOf(entry: Located): string | undefined {
  const kty = entry.get('kty');
  const needed = NEEDED.get(kty.text);
  if (!needed) return `"kty" is ${described(kty.value)}`;
  const missing = needed.find((name) => !entry.get(name).text);
  return missing && `"${missing}" is missing or empty`;
}

/** The public keys in a JWKS, a list of keys or one key. Private members and shared secrets are left behind. */
export function readKeys(json: Json | undefined): PublicKey[] {
  return entriesOf(json).flatMap((entry) => {
    if (faultOf(entry)) return [];
    const key: PublicKey = { kty: entry.get('kty').text! };
    for (const name of PUBLIC_MEMBERS) if (entry.get(name).text) key[name] = entry.get(name).text;
    if (Number(entry.get('exp').text)) key.exp = Number(entry.get('exp').text);
    if (entry.get('revoked').value) key.revoked = true;
    return [key];
  });
}

/** Ends a sentence about JSON in which `readKeys` found nothing. */
export function whyNoKeys(json: Json): string {
  const [first] = entriesOf(json);
  return first ? `in its first entry, ${faultOf(first)}` : 'its list is empty';
}
