import { excerpt } from '../format';
import { isJsonObject, parseJson, type Json } from '../json/json';
import { Located } from './located';
import { normaliseCard } from './read-card';
import { generationOf } from './read-interfaces';

export interface CardChange {
  kind: 'added' | 'removed' | 'changed';
  /** Into the newer card, or for a removal into the older. */
  pointer: string;
  before?: string;
  after?: string;
}

/** What differs between two cards, in any order of members. Signatures are left out: some servers sign every reply anew. */
export function diffCards(before: string, after: string): CardChange[] {
  const unsigned = (text: string): Located =>
    new Located({ ...new Located(parseJson(text)).object, signatures: undefined });
  return compare(unsigned(before), unsigned(after));
}

function compare(before: Located, after: Located): CardChange[] {
  if (before.object && after.object) {
    const keys = new Set([...Object.keys(before.object), ...Object.keys(after.object)]);
    return [...keys].flatMap((key) => compare(before.exactly(key), after.exactly(key)));
  }
  if (Array.isArray(before.value) && Array.isArray(after.value)) return compareLists(before.items, after.items);
  const [was, is] = [before, after].map(({ value }) => (value === undefined ? undefined : JSON.stringify(value)));
  if (was === is) return [];
  if (was === undefined) return [{ kind: 'added', pointer: after.pointer, after: brief(after) }];
  if (is === undefined) return [{ kind: 'removed', pointer: before.pointer, before: brief(before) }];
  return [{ kind: 'changed', pointer: after.pointer, before: brief(before), after: brief(after) }];
}

/** Skills, extensions and plain values are paired by identity, so that one insertion is one change. */
function compareLists(before: Located[], after: Located[]): CardChange[] {
  const identity = (item: Located, index: number): string => item.get('id', 'uri').text ?? item.text ?? `#${index}`;
  const keyed = (items: Located[]): Map<string, Located> => {
    const map = new Map<string, Located>();
    items.forEach((item, index) => map.set(map.has(identity(item, index)) ? `#${index}` : identity(item, index), item));
    return map;
  };
  const [old, current] = [keyed(before), keyed(after)];
  const nothing = new Located(undefined);
  return [...new Set([...old.keys(), ...current.keys()])].flatMap((key) =>
    compare(old.get(key) ?? nothing, current.get(key) ?? nothing),
  );
}

/** A skill goes by its name. */
function brief(at: Located): string {
  const [id, name] = [at.get('id').text, at.get('name').text];
  return excerpt(id && name ? `${name} (${id})` : JSON.stringify(at.value), 160);
}

/** The same for cards that may be of different versions. */
export function compareCards(before: string, after: string): CardChange[] {
  return diffCards(...comparable(before, after));
}

/** The sentence for a card whose content changed while its `version` stayed. */
export function unmovedVersion(before: string, after: string): string | undefined {
  const [was, is] = [before, after].map((text) => new Located(parseJson(text)).get('version').text);
  if (was !== is || !is) return undefined;
  return `The card changed, but its version is still ${excerpt(is, 40)}, so clients that go by the version keep the old one.`;
}

/** Two cards laid out alike. Cards of different versions are both put in 1.0 form, so that only real differences show. */
export function comparable(before: string, after: string): [before: string, after: string] {
  const [a, b] = [parseJson(before), parseJson(after)];
  const alike = (generationOf(new Located(a)) === '1.0') === (generationOf(new Located(b)) === '1.0');
  const layOut = (card: Json): string => JSON.stringify(sorted(alike ? card : normaliseCard(card)), null, 2);
  return [layOut(a), layOut(b)];
}

function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, sorted(value[key])]),
  );
}
