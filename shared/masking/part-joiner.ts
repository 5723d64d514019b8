import { concatBytes } from '../bytes';
import { binaryOf } from './binary-of';
import type { PartContent } from './part-content';
import { SHORTEST_PATTERN } from './pattern-index';
import type { SecretSet } from './secret-set';
import { MASK_BYTE } from './spellings';

/** A part, or a piece of one. */
type Stretch = Pick<PartContent, 'bytes' | 'write'>;
/** A byte keeps the value that it had when it was read, since another joiner may mask it. */
type Cell = readonly [part: Stretch, index: number, value: number];

/** The end of what has been said, which may be the start of a secret. */
interface Tail {
  cells: Cell[];
  /** Set once it is followed by a mask: a live stream's first letters are stored before they prove to be a secret's. */
  masked?: { mask: Uint8Array; matched: number };
}

/** A text that is sent again, longer, is recognised by this many bytes before the secret. */
const LEAD = 16;

const cellsOf = (part: Stretch, start: number, end: number): Cell[] =>
  Array.from({ length: end - start }, (_, offset) => [part, start + offset, part.bytes[start + offset]!]);
const bytesOf = (cells: Cell[]): Uint8Array => Uint8Array.from(cells, ([, , value]) => value);

/** Masks the secrets in the parts of successive events, whether each event adds to the last or repeats it. */
export class PartJoiner {
  /** At the ends of the last event's messages and artifacts. */
  private tails: Tail[] = [];
  /** The same, and their forerunners in the events before, by the text that leads up to them. */
  private drafts = new Map<string, Cell[][]>();

  constructor(
    private readonly secrets: SecretSet,
    private readonly count: () => void,
  ) {}

  take(parts: PartContent[]): void {
    const ends = new Map<string, Tail>();
    const drafts = new Map<string, Cell[][]>();
    let tails: Tail[] = [];
    let first = 0;
    parts.forEach((part, position) => {
      if (part.first) first = position;
      if (part.first) tails = [...tails, ...this.tails];
      for (const stretch of splitAtLastMask(part)) tails = this.join(tails, stretch);
      if (parts[position + 1]?.first === false) return;
      const whole = parts.slice(first, position + 1);
      if (this.drafts.size > 0) this.maskDrafts(whole);
      for (const tail of tails) {
        ends.set(`${tail.masked?.mask.length} ${tail.masked?.matched} ${binaryOf(bytesOf(tail.cells))}`, tail);
        if (!tail.masked) this.keepDraft(whole, tail.cells, drafts);
      }
    });
    this.tails = [...ends.values()];
    this.drafts = drafts;
  }

  /** Returns the tails that are open after the part. */
  private join(tails: Tail[], part: Stretch): Tail[] {
    const open: Tail[] = [];
    for (const tail of tails) {
      if (!tail.masked) this.extend(tail.cells, part, open);
      for (const each of tail.masked ? [tail] : this.beforeMasks(tail.cells, part)) this.followMask(each, part, open);
    }
    const { bytes } = part;
    for (const { pattern, start } of this.secrets.search(bytes)) {
      if ('mask' in pattern) this.mask(cellsOf(part, start, start + pattern.mask.length), pattern.mask);
    }
    const start = this.secrets.openTail(bytes);
    return start < bytes.length ? [...open, { cells: cellsOf(part, start, bytes.length) }] : open;
  }

  private extend(cells: Cell[], part: Stretch, open: Tail[]): void {
    const head = part.bytes.subarray(0, 2 * this.secrets.index.longest);
    const joined = concatBytes([bytesOf(cells), head]);
    const between = (start: number, end: number): Cell[] => [
      ...cells.slice(start),
      ...cellsOf(part, 0, end - cells.length),
    ];
    for (const { pattern, start } of this.secrets.search(joined)) {
      const end = start + pattern.bytes.length;
      if ('mask' in pattern && start < cells.length && end > cells.length) this.mask(between(start, end), pattern.mask);
    }
    const start = head.length === part.bytes.length ? this.secrets.openTail(joined) : Infinity;
    if (start < cells.length) open.push({ cells: between(start, joined.length) });
  }

  private beforeMasks(cells: Cell[], part: Stretch): Tail[] {
    const masks = new Map<number, Uint8Array>();
    for (const pattern of this.secrets.index.begunBy(bytesOf(cells))) {
      if (!('mask' in pattern) || pattern.mask.length - cells.length < SHORTEST_PATTERN / 2) continue;
      if (pattern.mask[cells.length] === part.bytes[0]) masks.set(pattern.mask.length, pattern.mask);
    }
    return [...masks.values()].map((mask) => ({ cells, masked: { mask, matched: cells.length } }));
  }

  private followMask({ cells, masked }: Tail, { bytes }: Stretch, open: Tail[]): void {
    const { mask, matched } = masked!;
    const due = mask.subarray(matched, matched + bytes.length);
    if (!due.every((byte, index) => byte === bytes[index])) return;
    if (matched + due.length === mask.length) this.mask(cells, mask);
    else open.push({ cells, masked: { mask, matched: matched + due.length } });
  }

  private keepDraft(whole: PartContent[], cells: Cell[], drafts: Map<string, Cell[][]>): void {
    const end = concatBytes(whole.slice(-cells.length - LEAD).map(({ bytes }) => bytes.subarray(-cells.length - LEAD)));
    if (end.length < cells.length) return;
    const lead = leadTo(end, end.length - cells.length);
    const earlier = drafts.get(lead) ?? this.drafts.get(lead) ?? [];
    earlier.push(cells);
    drafts.set(lead, earlier);
  }

  private maskDrafts(whole: PartContent[]): void {
    const bytes = whole.length === 1 ? whole[0]!.bytes : concatBytes(whole.map((part) => part.bytes));
    for (let start = bytes.indexOf(MASK_BYTE), end; start >= 0; start = bytes.indexOf(MASK_BYTE, end)) {
      for (end = start; bytes[end] === MASK_BYTE;) end++;
      const drafts = end - start >= SHORTEST_PATTERN ? this.drafts.get(leadTo(bytes, start)) : undefined;
      for (const cells of drafts?.splice(0) ?? []) this.mask(cells, new Uint8Array(cells.length).fill(MASK_BYTE));
    }
  }

  private mask(cells: Cell[], mask: Uint8Array): void {
    if (cells.filter(([part, index], at) => part.write(index, mask[at]!)).length > 0) this.count();
  }
}

/** A part that came in two frames can hold both the first letters of a secret and the start of its mask. */
function splitAtLastMask(part: PartContent): Stretch[] {
  const { bytes } = part;
  const at = bytes.findLastIndex((byte) => byte !== MASK_BYTE) + 1;
  if (at === 0 || at === bytes.length) return [part];
  return [
    { bytes: bytes.subarray(0, at), write: (index, byte) => part.write(index, byte) },
    { bytes: bytes.subarray(at), write: (index, byte) => part.write(at + index, byte) },
  ];
}

function leadTo(bytes: Uint8Array, at: number): string {
  return binaryOf(bytes.subarray(Math.max(0, at - LEAD), at));
}
