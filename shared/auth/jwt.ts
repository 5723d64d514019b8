import { fromBase64 } from '../base64';
import { toText } from '../bytes';
import { isJsonObject } from '../json/json';
import type { JwtView } from './sign-in';

function decodePart(part: string): unknown {
  return JSON.parse(toText(fromBase64(part)));
}

/** What a JWT says, unverified. Undefined for any other token. */
export function decodeJwt(token: string): JwtView | undefined {
  const parts = token.split('.');
  try {
    const [header, claims] = parts.length === 3 ? parts.slice(0, 2).map(decodePart) : [];
    return isJsonObject(header) && isJsonObject(claims) ? { header, claims } : undefined;
  } catch {
    return undefined;
  }
}
