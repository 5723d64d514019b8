import { toText } from '../bytes';
import type { Header } from '../protocol/wire';
import { isProtocolWord } from './common-values';
import { OAUTH_FIELDS } from './json-fields';
import type { MaskKind, SecretField } from './mask-report';
import { MASK } from './spellings';

const CREDENTIAL_NAME =
  /(^|[-_.])(auth|authorization|authentication|jwt|key|pass|pwd|sig|signature|assertion|bearer|session|sid)$|api[-_]?key|(token|secret|password|passwd|passphrase|credentials?)($|[-_.])/;
const HARMLESS_NAME =
  /page[-_]?token|idempotency|^sec-websocket|^access-control|ratelimit|public[-_]key|(cache|partition|routing|surrogate)[-_]key|[-_](type|count|url|uri|endpoint|expiry|hint|usage)$/;

/** A `code` parameter this long is a key, as on Azure Functions, rather than a product's or a country's. */
const LONG_CODE = 16;

/** Whether a header, cookie or parameter of this name is taken to hold a credential. */
export function isCredentialName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();
  return CREDENTIAL_NAME.test(words.trim()) && !HARMLESS_NAME.test(words);
}

/** Recognises a value that the user gave as a secret, under a name that does not say so. */
export type IsSecret = (value: string) => boolean;

function holdsSecret(name: string, value: string, isSecret?: IsSecret): boolean {
  return isCredentialName(name) || (isSecret?.(value) === true && !isProtocolWord(name));
}

function formDecoded(text: string): string {
  return new URLSearchParams(`v=${text.replaceAll('&', '%26')}`).get('v')!;
}

function pairFields(
  text: string,
  pairs: RegExp,
  kind: MaskKind,
  wanted: (name: string, value: string) => boolean,
): SecretField[] {
  return [...text.matchAll(pairs)].flatMap(({ 0: pair, 1: name = '', 2: raw = '', index }) => {
    const value = kind === 'cookie' ? raw.replace(/^"|"$/g, '') : formDecoded(raw);
    const end = index + pair.length;
    return raw && wanted(name, value) ? [{ start: end - raw.length, end, kind, value }] : [];
  });
}

export function urlFields(url: string, isSecret?: IsSecret): SecretField[] {
  const authorizationResponse = /[?&#]state=/.test(url);
  return [
    ...pairFields(url, /^(\w+:\/\/[^/?#:@]*):([^/?#]*)(?=@)/g, 'parameter', () => true),
    ...pairFields(
      url,
      /[?&#]([^?&#=]+)=([^&#]*)/g,
      'parameter',
      (name, value) =>
        holdsSecret(name, value, isSecret) || (name === 'code' && (authorizationResponse || value.length >= LONG_CODE)),
    ),
  ];
}

export function formFields(form: string): SecretField[] {
  const wanted = (name: string): boolean => name === 'code' || OAUTH_FIELDS.includes(name) || isCredentialName(name);
  return pairFields(form, /(?:^|&)([^&=]+)=([^&]*)/g, 'oauth', wanted);
}

export function headerFields([name, value]: Header, isSecret?: IsSecret): SecretField[] {
  const lower = name.trim().toLowerCase();
  if (lower === 'cookie' || lower === 'set-cookie') {
    const pairs = lower === 'cookie' ? /(?:^|;)\s*(?:([^;=]*)=)?([^;]*)/g : /^([^;=]*)=([^;]*)/g;
    return pairFields(value, pairs, 'cookie', () => true);
  }
  if (lower === 'location' || lower === 'referer') return urlFields(value);
  if (!holdsSecret(name, value, isSecret)) return [];
  // The scheme stays readable: a wrong one is a common mistake.
  const scheme = (lower.endsWith('authorization') ? /^\s*[a-z][\w-]{0,19} +/i : /^\s*(Bearer|Basic) +/i).exec(value);
  const start = scheme?.[0].length ?? 0;
  const kind = lower.endsWith('notification-token') ? 'push' : 'header';
  return start < value.length ? [{ start, end: value.length, kind, value: value.slice(start) }] : [];
}

function basicSecrets(encoded: string): string[] {
  try {
    const pair = toText(Uint8Array.fromBase64(encoded));
    if (!pair.includes(':')) return [encoded];
    const password = pair.slice(pair.indexOf(':') + 1);
    // OAuth clients form-encode their secret first (RFC 6749, section 2.3.1).
    return [pair, password, formDecoded(password)];
  } catch {
    return [encoded];
  }
}

/** The values in a header that are worth searching for elsewhere. */
export function secretsInHeader(header: Header): string[] {
  const fields = headerFields(header);
  if (/^\s*Basic /i.test(header[1])) return fields.flatMap(({ value }) => basicSecrets(value));
  // Cookies also hold preferences, such as a region or a language.
  const isPreference = ({ kind, start, value }: SecretField): boolean =>
    kind === 'cookie' &&
    value.length < 16 &&
    !isCredentialName(
      header[1]
        .slice(0, start - 1)
        .split(';')
        .at(-1)!,
    );
  return fields.filter((field) => !isPreference(field)).map(({ value }) => value);
}

export function maskFields(text: string, fields: readonly SecretField[]): string {
  return fields.reduce(
    (masked, { start, end }) => masked.slice(0, start) + MASK.repeat(end - start) + masked.slice(end),
    text,
  );
}
