import type { Json } from '../../json/json';
import { Located } from '../located';
import type { PublicKey } from './signature-check';

const PUBLIC_MEMBERS = ['kid', 'alg', 'use', 'crv', 'x', 'y', 'n', 'e'] as const;

/** The public keys in a JWKS, a list of keys or one key. Private members and shared secrets are left behind. */
export function readKeys(json: Json | undefined): PublicKey[] {
  const root = new Located(json);
  return (root.get('keys').present ? root.get('keys') : root).items.flatMap((entry) => {
    const kty = entry.get('kty').text;
    if (kty !== 'RSA' && kty !== 'EC' && kty !== 'OKP') return [];
    const key: PublicKey = { kty };
    for (const name of PUBLIC_MEMBERS) if (entry.get(name).text) key[name] = entry.get(name).text;
    if (Number(entry.get('exp').text)) key.exp = Number(entry.get('exp').text);
    if (entry.get('revoked').value) key.revoked = true;
    const complete = kty === 'RSA' ? key.n && key.e : key.crv && key.x && (kty === 'OKP' || key.y);
    return complete ? [key] : [];
  });
}
