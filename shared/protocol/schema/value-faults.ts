import { excerpt, quoted } from '../../format';
import { isJsonObject, type Json } from '../../json/json';
import type { Dialect } from '../wire';

const NOT_BASE64 = /[^A-Za-z0-9+/_\-\r\n]/;
const PADDING = /^={1,2}\s*$/;
const DATE_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-6]\d(?:\.\d{1,9})?/;
const UTC_TIME = new RegExp(`${DATE_TIME.source}Z$`);
const ZONED_TIME = new RegExp(`${DATE_TIME.source}(?:Z|[+-]\\d\\d:\\d\\d)$`);
const ISO_8601 = /^\d{4}-?\d\d-?\d\d(?:T\d\d(?::?\d\d){0,2}(?:[.,]\d+)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$/;

/** A value as a sentence would name it, such as `a list` or `the number 3`. */
export function described(value: Json | undefined): string {
  if (typeof value === 'string') return `the string ${quoted(value)}`;
  if (Array.isArray(value)) return 'a list';
  if (isJsonObject(value)) return 'an object';
  if (value === undefined) return 'absent';
  return value === null || typeof value === 'boolean' ? String(value) : `the number ${excerpt(String(value), 30)}`;
}

/** Why `text` is not base64, in either alphabet and with or without padding. Reads it once and copies nothing. */
export function base64Fault(text: string): string | undefined {
  const stray = text.search(NOT_BASE64);
  if (stray >= 0 && !PADDING.test(text.slice(stray, stray + 8))) {
    if (text.startsWith('data:')) return 'it is a data: URL, and only what follows the comma belongs here';
    return `it has ${JSON.stringify(text[stray])} at position ${stray}`;
  }
  const digits = stray < 0 ? text.length : stray;
  return digits % 4 === 1 && !text.includes('\n') ? 'its length shows that it was cut short' : undefined;
}

/** Why `text` is not a timestamp of this dialect (§5.6.1, 0.3§6.2). */
export function timestampFault(text: string, dialect: Dialect): string | undefined {
  if (UTC_TIME.test(text)) return undefined;
  if (!ISO_8601.test(text)) return 'is not an ISO 8601 time';
  if (dialect === '0.3-jsonrpc') return undefined;
  if (ZONED_TIME.test(text)) return dialect === '1.0' ? 'has an offset, where 1.0 wants UTC with a Z' : undefined;
  return DATE_TIME.exec(text)?.[0] === text ? 'has no time zone; it must end in Z' : 'is not a full time ending in Z';
}
