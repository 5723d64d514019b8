import { isJsonObject, type Json, type JsonObject } from '../../../shared/json/json';
import type { Draft } from './draft';
import { paramAt, withParam } from './params';

export const PARTS = ['message', 'parts'] as const;

const PART_KINDS = ['text', 'raw', 'url', 'data'] as const;
export type PartKind = (typeof PART_KINDS)[number];

export function kindOf(part: Json | undefined): PartKind | undefined {
  return isJsonObject(part) ? PART_KINDS.find((kind) => kind in part) : undefined;
}

export function partsOf(draft: Pick<Draft, 'params'>): Json[] {
  const parts = paramAt(draft, PARTS);
  return Array.isArray(parts) ? parts : [];
}

export function withPartsAdded(draft: Draft, added: JsonObject[]): Draft {
  return withParam(draft, PARTS, [...partsOf(draft), ...added]);
}

export function withPartMoved(draft: Draft, from: number, to: number): Draft {
  const parts = partsOf(draft);
  if (to < 0 || to >= parts.length) return draft;
  return withParam(draft, PARTS, parts.toSpliced(from, 1).toSpliced(to, 0, parts[from]!));
}

export function firstTextIndex(draft: Pick<Draft, 'params'>): number {
  return partsOf(draft).findIndex((part) => kindOf(part) === 'text');
}

export function withMessageText(draft: Draft, text: string): Draft {
  const index = firstTextIndex(draft);
  if (index >= 0) return withParam(draft, [...PARTS, index, 'text'], text);
  return withParam(draft, PARTS, [{ text }, ...partsOf(draft)]);
}

/** The text box of a new message is not a part until something is typed in it, or there is nothing else to send. */
export function withoutBlankText<T extends Pick<Draft, 'params'>>(draft: T): T {
  const [first, ...others] = partsOf(draft);
  const blank = isJsonObject(first) && first.text === '' && Object.keys(first).length === 1;
  return blank && others.length > 0 ? withParam(draft, PARTS, others) : draft;
}
