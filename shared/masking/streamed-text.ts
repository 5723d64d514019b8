import { concatBytes } from '../bytes';
import type { MaskKind } from './mask-report';
import type { Span } from './protobuf-fields';
import type { SecretSet } from './secret-set';

// Many texts end in a secret's first letter or two. Waiting for the next event on so little would stall live streams.
const SHORTEST_HELD_PREFIX = 4;

/** Finds a secret that an agent spells out over several events, in the text of their parts joined together. */
export class StreamedText {
  private tail: Uint8Array = new Uint8Array();
  /** The position in the body of each byte of the tail. */
  private positions: number[] = [];
  private seenUpTo = 0;
  private waiting = true;

  constructor(
    private readonly secrets: SecretSet,
    private readonly write: (at: number, mask: Uint8Array) => void,
    private readonly count: (kind: MaskKind) => void,
  ) {}

  /** The position in the body from which frames have to wait. */
  get heldFrom(): number | undefined {
    return this.waiting && this.tail.length >= SHORTEST_HELD_PREFIX ? this.positions[0] : undefined;
  }

  /** Lets the frames go. If the secret does continue, its rest is still masked. */
  stopWaiting(): void {
    this.waiting = false;
  }

  /** `base` is the position of `bytes` in the body. */
  append(bytes: Uint8Array, { start: from, end: to }: Span, base: number): void {
    const at = base + from;
    if (at < this.seenUpTo || from === to) return;
    this.seenUpTo = base + to;
    this.waiting = true;
    if (this.tail.length === 0 && this.secrets.index.openTail(bytes, from, to) === to) return;
    this.join(bytes.subarray(from, to), at);
  }

  private join(text: Uint8Array, at: number): void {
    const { positions } = this;
    const positionOf = (index: number): number => positions[index] ?? at + index - positions.length;
    const joined = positions.length > 0 ? concatBytes([this.tail, text]) : text;

    for (const { pattern, start } of positions.length > 0 ? this.secrets.index.search(joined) : []) {
      if (!('mask' in pattern) || start >= positions.length || start + pattern.mask.length <= positions.length)
        continue;
      pattern.mask.forEach((byte, index) => this.write(positionOf(start + index), Uint8Array.of(byte)));
      this.count('echo');
    }
    const open = this.secrets.index.openTail(joined);
    this.tail = joined.subarray(open);
    this.positions = [];
    for (let index = open; index < joined.length; index++) this.positions.push(positionOf(index));
  }
}
