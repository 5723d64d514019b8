import { toBytes, toText } from '../bytes';
import { binaryOf } from './binary-of';
import type { MaskKind, SecretField } from './mask-report';
import type { Pattern } from './pattern-index';

/** Bytes that announce a field, found by the same search that finds secrets. */
export interface FieldMarker extends Pattern {
  field: 'oauth' | 'oauth-struct' | 'push' | 'text' | 'pause';
}

export const OAUTH_FIELDS = [
  'access_token',
  'refresh_token',
  'id_token',
  'client_secret',
  'client_assertion',
  'code_verifier',
  'device_code',
  'subject_token',
];

const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const oauthKeys = [...OAUTH_FIELDS, 'accessToken', 'refreshToken', 'clientSecret'];
const pushKeys = ['task_push_notification_config', 'push_notification_config', 'push_notification'];
const marker = (text: string, field: FieldMarker['field']): FieldMarker => ({ bytes: toBytes(text), field });

export const FIELD_MARKERS: FieldMarker[] = [
  ...oauthKeys.map((key) => marker(`"${key}"`, 'oauth')),
  // The key of a google.protobuf.Struct entry, then the tag of its value.
  ...oauthKeys.map((key) => ({
    ...marker(`${String.fromCharCode(key.length)}${key}\x12`, 'oauth-struct'),
    unsplit: true,
  })),
  ...pushKeys.flatMap((key) => [marker(`"${key}"`, 'push'), marker(`"${camelCase(key)}"`, 'push')]),
];
export const TEXT_MARKERS = [
  marker('"text":"', 'text'),
  marker('"text": "', 'text'),
  // At input-required and auth-required, a stream may stay open with nothing more to come.
  marker('_REQUIRED"', 'pause'),
  marker('-required"', 'pause'),
];

/** No field is followed further than this, which bounds what a stream can make us hold back. */
export const FIELD_LIMIT = 32 * 1024;

/** The input ended before the field did. */
export const CUT_OFF = -1;
/** What follows the name is not the kind of value that was wanted. */
export const NO_FIELD = -2;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** The position of the quotation mark that closes the string whose content starts at `start`. */
export function stringEnd(bytes: Uint8Array, start: number): number {
  const limit = Math.min(bytes.length, start + FIELD_LIMIT);
  for (let at = start; at < limit; at++) {
    if (bytes[at] === QUOTE) return at;
    if (bytes[at]! < 0x20) return NO_FIELD;
    if (bytes[at] === BACKSLASH) at++;
  }
  return limit === bytes.length ? CUT_OFF : NO_FIELD;
}

/** The position just inside the value that follows a member's name, if the value begins with `opener`. */
function valueStart(bytes: Uint8Array, afterName: number, opener: string): number {
  const following = binaryOf(bytes.subarray(afterName, afterName + 32));
  const gap = /^\s*(:\s*)?/.exec(following)!;
  if (afterName + gap[0].length === bytes.length) return CUT_OFF;
  return gap[1] && following[gap[0].length] === opener ? afterName + gap[0].length + 1 : NO_FIELD;
}

export function unescaped(bytes: Uint8Array): string {
  try {
    return JSON.parse(`"${toText(bytes)}"`) as string;
  } catch {
    return toText(bytes);
  }
}

/** The string that follows a member's name. One that is cut off reaches to the end of the input. */
export function stringMember(bytes: Uint8Array, afterName: number, kind: MaskKind): FieldsRead {
  const start = valueStart(bytes, afterName, '"');
  const end = start < 0 ? start : stringEnd(bytes, start);
  if (end === NO_FIELD) return { fields: [], cutOff: false };
  if (end === CUT_OFF)
    return { fields: start < 0 ? [] : [{ start, end: bytes.length, kind, value: '' }], cutOff: true };
  return { fields: [{ start, end, kind, value: unescaped(bytes.subarray(start, end)) }], cutOff: false };
}

export interface FieldsRead {
  fields: SecretField[];
  cutOff: boolean;
  /** How far an object was read. */
  end?: number;
}

/** The `token` and `credentials` members, at any depth, from `start` to the end of the enclosing object. */
export function pushSecrets(bytes: Uint8Array, start: number, limit = bytes.length): FieldsRead {
  const fields: SecretField[] = [];
  for (let at = start, depth = 0; at < Math.min(limit, bytes.length); at++) {
    if (bytes[at] === 0x7b) depth++;
    if (bytes[at] === 0x7d && depth-- === 0) return { fields, cutOff: false, end: at };
    if (bytes[at] !== QUOTE || bytes[at - 1] === BACKSLASH) continue;
    const end = stringEnd(bytes, at + 1);
    if (end === CUT_OFF) break;
    if (end === NO_FIELD) continue;
    const name = toText(bytes.subarray(at + 1, end));
    if (name === 'token' || name === 'credentials') fields.push(...stringMember(bytes, end + 1, 'push').fields);
    at = end;
  }
  return { fields, cutOff: limit >= bytes.length, end: limit };
}

export function pushConfigMember(bytes: Uint8Array, afterName: number): FieldsRead {
  const start = valueStart(bytes, afterName, '{');
  return start < 0 ? { fields: [], cutOff: start === CUT_OFF } : pushSecrets(bytes, start, start + FIELD_LIMIT);
}
