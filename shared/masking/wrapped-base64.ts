import { toBytes } from '../bytes';
import type { FieldMarker } from './json-fields';
import { SHORTEST_PATTERN, type Hit, type PatternIndex } from './pattern-index';
import type { Spelling } from './spellings';

type Sought = Spelling | FieldMarker;

/** Encoders break their lines after 60, 64 or 76 digits. */
const SHORTEST_LINE = 48;

const [BACKSLASH, LINE_FEED, RETURN] = [0x5c, 0x0a, 0x0d];
const [DIGIT, BREAK] = [1, 2];
const KINDS = new Uint8Array(256);
for (let byte = 0; byte < 128; byte++) if (/[a-z\d+/]/i.test(String.fromCharCode(byte))) KINDS[byte] = DIGIT;
for (const byte of toBytes('\\\r\n')) KINDS[byte] = BREAK;

/** The length of the line break at a position, written out or escaped. The input may end within an escape. */
function breakAt(bytes: Uint8Array, at: number): number {
  if (bytes[at] === LINE_FEED || bytes[at] === RETURN) return 1;
  let end = at;
  while (bytes[end] === BACKSLASH && end - at < 4) end++;
  return end > at && (end === bytes.length || bytes[end] === 0x6e || bytes[end] === 0x72) ? end + 1 - at : 0;
}

function unwrap(bytes: Uint8Array, start: number, end: number): { digits: Uint8Array; places: Uint32Array } {
  const digits = new Uint8Array(end - start);
  const places = new Uint32Array(end - start);
  let length = 0;
  for (let at = start; at < end;) {
    const gap = KINDS[bytes[at]!] === BREAK ? breakAt(bytes, at) : 0;
    if (gap === 0) {
      digits[length] = bytes[at]!;
      places[length++] = at;
    }
    at += gap || 1;
  }
  return { digits: digits.subarray(0, length), places };
}

function addHits(index: PatternIndex<Sought>, bytes: Uint8Array, from: number, to: number, hits: Hit<Sought>[]): void {
  const { digits, places } = unwrap(bytes, from, to);
  for (const { pattern, start } of index.search(digits)) {
    const first = places[start]!;
    const wrapped = bytes.subarray(first, places[start + pattern.bytes.length - 1]! + 1);
    if (!('mask' in pattern) || wrapped.length === pattern.bytes.length) continue;
    const mask = new Uint8Array(wrapped);
    pattern.mask.forEach((byte, at) => (mask[places[start + at]! - first] = byte));
    hits.push({ pattern: { ...pattern, bytes: wrapped, mask }, start: first });
  }
}

/** Adds the secrets that cross a line break in base64. Their masks keep the breaks. */
export function addWrappedHits(index: PatternIndex<Sought>, bytes: Uint8Array, hits: Hit<Sought>[]): void {
  // Digits at the very start may be the rest of a line. Elsewhere, a look at every 48th byte finds each full one.
  for (let at = 0; at < bytes.length; at += SHORTEST_LINE) {
    let start = at + 1;
    let seen = 0;
    while (start > 0 && KINDS[bytes[start - 1]!] !== 0) seen |= KINDS[bytes[--start]!]!;
    if (seen === 0) continue;
    while (++at < bytes.length && KINDS[bytes[at]!] !== 0) seen |= KINDS[bytes[at]!]!;
    const longEnough = at - start > (start === 0 ? SHORTEST_PATTERN : SHORTEST_LINE);
    if (longEnough && seen === (DIGIT | BREAK)) addHits(index, bytes, start, at, hits);
  }
}

/** Like `openTail`, for input that ends in lines of base64. */
export function wrappedTail(index: PatternIndex<Sought>, bytes: Uint8Array): number {
  const limit = Math.max(0, bytes.length - SHORTEST_LINE - 2 * index.longest);
  let start = bytes.length;
  while (start > limit && KINDS[bytes[start - 1]!] !== 0) start--;
  if (start > 0 && bytes.length - start < SHORTEST_LINE) return bytes.length;
  const { digits, places } = unwrap(bytes, start, bytes.length);
  const open = index.openTail(digits);
  return open < digits.length ? places[open]! : bytes.length;
}
