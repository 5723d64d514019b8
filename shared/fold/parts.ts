import type { Part } from '../protocol/model';

export const NO_PARTS: readonly Part[] = [];

/** The text parts, joined. */
export function textOf(parts: readonly Part[] | undefined): string {
  let text = '';
  for (const part of parts ?? NO_PARTS) text += part.text ?? '';
  return text;
}

/** A measure of content that does not depend on where the chunks were cut. */
export function weightOf(part: Part): number {
  if (part.text !== undefined) return part.text.length;
  if (part.raw === undefined) return 1;
  return Math.floor((part.raw.length * 3) / 4) - (part.raw.endsWith('==') ? 2 : part.raw.endsWith('=') ? 1 : 0);
}

export function samePart(a: Part, b: Part): boolean {
  return a.text === b.text && a.raw === b.raw && a.url === b.url && JSON.stringify(a.data) === JSON.stringify(b.data);
}

export function sameParts(a: readonly Part[], b: readonly Part[]): boolean {
  return a.length === b.length && a.every((part, i) => samePart(part, b[i]!));
}
