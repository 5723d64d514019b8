import { JsonReader } from './json-reader';

/** How much of a content's start decides its viewer. */
export const HEAD_BYTES = 16_384;

export function markedCharset(head: Uint8Array): string | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  return head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf ? 'utf-8' : undefined;
}

/** Judges decoded bytes. Tabs, line ends and terminal escapes belong to text; NUL never does. */
export function isBinary(text: string): boolean {
  // oxlint-disable-next-line no-control-regex
  const controls = text.match(/[\x01-\x08\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  return text.includes('\0') || controls > text.length / 20;
}

/** The media type that a binary file's signature names. */
export async function sniffSignature(head: Uint8Array): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  // A container cut off at the end of the head can make the detector throw.
  return (await fileTypeFromBuffer(head).catch(() => undefined))?.mime;
}

const OPENINGS: [RegExp, string][] = [
  [/^%PDF-\d/, 'application/pdf'],
  [/^(?:<!doctype html|<html[\s>])/i, 'text/html'],
  [/^(?:<\?xml[^>]*>\s*)?(?:<![^>]*>\s*)*<svg[\s>]/, 'image/svg+xml'],
  [/^<\?xml\s/, 'application/xml'],
  [/^(?:diff --git |--- .+\r?\n\+\+\+ .+\r?\n@@ )/, 'text/x-diff'],
  [/^#!.*\bpython/, 'text/x-python'],
  [/^#!.*\b(?:ba|z)?sh\b/, 'text/x-shellscript'],
];

/** The media type of a text whose start leaves no doubt. */
export function sniffText(head: string): string | undefined {
  const text = head.trimStart();
  if (!/^[[{]/.test(text)) return OPENINGS.find(([opening]) => opening.test(text))?.[1];
  const json = new JsonReader();
  json.push(text);
  if (json.error) return undefined;
  if (json.roots <= 1) return 'application/json';
  return /[\]}]\r?\n[[{]/.test(text) ? 'application/jsonl' : undefined;
}

const MARKDOWN_SIGNS = [
  /^ {0,3}```/m,
  /^#{2,6} \S/m,
  /^# \S.*\r?\n\r?\n/,
  /^\|? ?:?-{3,}:? ?\|/m,
  /(?:^|\s)\*\*[^\s*][^*\n]{0,200}\*\*/,
  /(?:^|\s)`[^`\n]{1,200}`/,
  /\]\(https?:\/\//,
  /^(?:[-*]|\d{1,3}\.) \S.*\s+(?:[-*]|\d{1,3}\.) \S/m,
];

export function looksLikeMarkdown(head: string): boolean {
  return MARKDOWN_SIGNS.some((sign) => sign.test(head));
}
