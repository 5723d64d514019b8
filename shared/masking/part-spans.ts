import { toText } from '../bytes';
import type { Shape } from '../protocol/schema/shapes';
import { delimitedFields, type Span } from './protobuf-fields';

/** Where the text or the file of one part lies in an event. */
export interface PartSpan extends Span {
  form: 'bytes' | 'string' | 'base64';
  /** It is the first of its message or artifact. */
  first: boolean;
}

export const FILE_KEYS = new Set(['raw', 'bytes', 'fileWithBytes', 'file_with_bytes']);
const LIST_KEYS = new Set(['parts', 'content']);
const KEY_LENGTHS = new Set(['text', ...FILE_KEYS, ...LIST_KEYS].map((key) => key.length));
const [QUOTE, BACKSLASH, COLON, SPACE] = [0x22, 0x5c, 0x3a, 0x20];

function closingQuote(bytes: Uint8Array, start: number): number {
  for (let at = bytes.indexOf(QUOTE, start); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    let escapes = 0;
    while (bytes[at - 1 - escapes] === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return bytes.length;
}

function afterSpace(bytes: Uint8Array, start: number): number {
  let at = start;
  while (bytes[at]! <= SPACE) at++;
  return at;
}

/** In any dialect, and also in JSON that is broken or cut off. */
export function jsonPartSpans(bytes: Uint8Array): PartSpan[] {
  const spans: PartSpan[] = [];
  let first = true;
  for (let start = bytes.indexOf(QUOTE) + 1; start > 0;) {
    let end = closingQuote(bytes, start);
    const colon = afterSpace(bytes, end + 1);
    const key = bytes[colon] === COLON && KEY_LENGTHS.has(end - start) ? toText(bytes.subarray(start, end)) : '';
    const value = afterSpace(bytes, colon + 1);
    if (LIST_KEYS.has(key)) first = true;
    else if ((key === 'text' || FILE_KEYS.has(key)) && bytes[value] === QUOTE) {
      end = closingQuote(bytes, value + 1);
      spans.push({ start: value + 1, end, form: key === 'text' ? 'string' : 'base64', first });
      first = false;
    }
    start = bytes.indexOf(QUOTE, end + 1) + 1;
  }
  return spans;
}

export function protobufPartSpans(bytes: Uint8Array, root: Shape): PartSpan[] {
  const spans: PartSpan[] = [];
  let first = true;
  const walk = (shape: Shape, within: Span): void => {
    first ||= shape.name === 'Message' || shape.name === 'Artifact';
    for (const { number, start, end } of delimitedFields(bytes, within)) {
      const field = shape.byNumber[number];
      if (field?.message) walk(field.message, { start, end });
      else if (field?.kind === 'bytes' || field?.name === 'text') {
        spans.push({ start, end, form: 'bytes', first });
        first = false;
      }
    }
  };
  walk(root, { start: 0, end: bytes.length });
  return spans;
}
