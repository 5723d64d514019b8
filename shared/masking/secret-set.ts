import { toBytes, toText } from '../bytes';
import { isSearchable } from './common-values';
import { FIELD_MARKERS, TEXT_MARKERS, type FieldMarker } from './json-fields';
import { PatternIndex, type Hit } from './pattern-index';
import { spellingsOf, type Spelling } from './spellings';
import { addWrappedHits, wrappedTail } from './wrapped-base64';

// A tap can meet a new token in every request, so only the latest values learned from traffic are searched for.
const LEARNED_LIMIT = 512;

/** The secret values to mask wherever they appear. */
export class SecretSet {
  private readonly given = new Set<string>();
  private learned = new Set<string>();
  /** There is nothing to search for. */
  isEmpty = true;
  private built?: PatternIndex<Spelling | FieldMarker>;

  add(values: readonly string[]): void {
    for (const value of values) this.insert(this.given, value.trim());
  }

  /** Adds a value met in a credential field. Returns whether there is now more to search for. */
  learn(found: string): boolean {
    const value = found.trim();
    // Deleting first moves a value that is still in use to the newest place.
    if (this.learned.delete(value)) {
      this.learned.add(value);
      return false;
    }
    if (this.given.has(value) || !isSearchable(value)) return false;
    if (this.learned.size >= 2 * LEARNED_LIMIT) {
      this.learned = new Set([...this.learned].slice(-LEARNED_LIMIT));
      this.built = undefined;
    }
    this.insert(this.learned, value);
    return true;
  }

  /** Whether this very value was added, however short. */
  has(value: string): boolean {
    return this.given.has(value);
  }

  /** Every spelling of every secret, and the names of the fields that hold secrets. */
  get index(): PatternIndex<Spelling | FieldMarker> {
    if (!this.built) {
      this.built = new PatternIndex();
      for (const marker of [...FIELD_MARKERS, ...(this.isEmpty ? [] : TEXT_MARKERS)]) this.built.add(marker);
      for (const value of new Set([...this.given, ...this.learned])) this.indexValue(value);
    }
    return this.built;
  }

  search(bytes: Uint8Array): Hit<Spelling | FieldMarker>[] {
    const hits = this.index.search(bytes);
    if (!this.isEmpty) addWrappedHits(this.index, bytes, hits);
    return hits;
  }

  /** Where the longest tail starts that more bytes could complete to a hit; the length if there is none. */
  openTail(bytes: Uint8Array): number {
    const open = this.index.openTail(bytes);
    return this.isEmpty ? open : Math.min(open, wrappedTail(this.index, bytes));
  }

  /** The secrets that a text holds, in any spelling. */
  foundIn(text: string): string[] {
    const hits = this.isEmpty ? [] : this.search(toBytes(text));
    return [...new Set(hits.flatMap(({ pattern }) => ('mask' in pattern ? [pattern.secret] : [])))];
  }

  maskText(text: string): string {
    if (this.isEmpty) return text;
    const bytes = toBytes(text);
    let changed = false;
    for (const { pattern, start } of this.search(bytes)) {
      if (!('mask' in pattern)) continue;
      bytes.set(pattern.mask, start);
      changed = true;
    }
    return changed ? toText(bytes) : text;
  }

  private insert(values: Set<string>, value: string): void {
    if (!value || values.has(value)) return;
    values.add(value);
    if (this.isEmpty && isSearchable(value)) {
      this.isEmpty = false;
      this.built = undefined;
    }
    if (this.built) this.indexValue(value);
  }

  private indexValue(value: string): void {
    if (isSearchable(value)) for (const spelling of spellingsOf(value)) this.built!.add(spelling);
  }
}
