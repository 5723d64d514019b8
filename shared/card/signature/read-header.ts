import { decodeProtectedHeader } from 'jose';
import { excerpt } from '../../format';
import { httpUrl, isLoopbackHost } from '../../hosts';
import type { JsonObject } from '../../json/json';
import type { Report } from '../../rules/finding';
import { Located } from '../located';
import { readKeys } from './read-keys';
import type { PublicKey } from './signature-check';

export interface Signature {
  pointer: string;
  protected: string;
  signature: string;
  alg: string;
  kid?: string;
  jku?: string;
  /** A key carried in the header itself. */
  embedded: PublicKey[];
}

const BASE64URL = /^[\w-]*$/;

/** Reads one entry of `signatures` (§8.4.2). Returns what is wrong with it when it cannot be checked at all. */
export function readSignature(entry: Located, strict: boolean, report: Report): Signature | string {
  const malformed = (message: string, at: Located): string => {
    report('signature/malformed', message, at.pointer);
    return message;
  };
  if (!entry.object) return malformed('A signature must be an object with “protected” and “signature”.', entry);
  const [encoded, signature, unprotected] = [entry.get('protected'), entry.get('signature'), entry.get('header')];
  for (const [name, member] of [['protected', encoded] as const, ['signature', signature] as const]) {
    if (typeof member.value !== 'string') return malformed(`The signature has no “${name}” text.`, member);
    if (!BASE64URL.test(member.value)) return malformed(`“${name}” is not base64url without padding.`, member);
  }
  if (unprotected.present && !unprotected.object) malformed('“header” must be a plain JSON object.', unprotected);

  let header: Located;
  try {
    header = new Located(decodeProtectedHeader({ protected: encoded.text }) as JsonObject);
  } catch {
    return malformed('“protected” does not decode to a JSON object.', encoded);
  }
  const [alg, typ, jku] = ['alg', 'typ', 'jku'].map((name) => header.get(name).text);
  const missing = (strict ? ['alg', 'kid', 'typ'] : ['alg']).filter((name) => !header.get(name).text);
  const lacks = `The protected header lacks ${missing.join(' and ')}.`;
  if (missing.length > 0) report(strict ? 'signature/header-missing' : 'signature/malformed', lacks, encoded.pointer);
  if (!alg) return lacks;
  if (header.get('crit').present) {
    return malformed('The protected header marks extensions as critical, and A2A defines none.', encoded);
  }
  if (strict && typ && !/^(application\/)?jose$/i.test(typ)) {
    report('signature/typ-not-jose', `The header’s typ is “${excerpt(typ, 40)}”, not “JOSE”.`, encoded.pointer);
  }
  const keysUrl = httpUrl(jku);
  if (strict && jku && keysUrl?.protocol !== 'https:' && !(keysUrl && isLoopbackHost(keysUrl.hostname))) {
    report('signature/insecure-jku', `The keys are at ${excerpt(jku, 100)}, which is not HTTPS.`, encoded.pointer);
  }
  return {
    pointer: entry.pointer,
    protected: encoded.text!,
    signature: signature.text!,
    alg,
    kid: header.get('kid').text ?? unprotected.get('kid').text,
    jku,
    embedded: readKeys(header.get('jwk').value),
  };
}
