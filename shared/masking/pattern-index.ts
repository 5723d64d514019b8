/** Every pattern is at least this long, which lets a search skip most of its input. */
export const SHORTEST_PATTERN = 8;
const GRAM = 4;
const STRIDE = SHORTEST_PATTERN - GRAM + 1;

export interface Pattern {
  bytes: Uint8Array;
  /** It occurs only in whole messages, so a tail is never taken for its start. */
  unsplit?: boolean;
}

export interface Hit<P> {
  pattern: P;
  start: number;
}

function hashAt(bytes: Uint8Array, at: number): number {
  const gram = bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
  return Math.imul(gram, 0x9e3779b1) >>> 16;
}

function agrees(bytes: Uint8Array, at: number, pattern: Uint8Array, length: number): boolean {
  for (let index = 0; index < length; index++) if (bytes[at + index] !== pattern[index]) return false;
  return true;
}

/**
 * Finds any number of byte patterns in one pass. It samples four bytes in every five and looks them up among the
 * patterns' last eight bytes: tokens from one issuer begin alike but end differently.
 */
export class PatternIndex<P extends Pattern> {
  private readonly occupied = new Uint8Array(2 ** 16);
  private readonly buckets = new Map<number, { pattern: P; offset: number }[]>();
  private readonly firstBytes = new Uint8Array(256);
  private readonly firstPairs = new Uint8Array(2 ** 16);
  private readonly byFirstPair = new Map<number, P[]>();
  private readonly byFirstByte = new Map<number, P[]>();
  private readonly alphabet = new Uint8Array(256);
  /** The length of the longest pattern that a tail can begin. */
  longest = 0;

  add(pattern: P): void {
    const { bytes } = pattern;
    for (let offset = bytes.length - SHORTEST_PATTERN; offset <= bytes.length - GRAM; offset++) {
      const hash = hashAt(bytes, offset);
      this.occupied[hash] = 1;
      this.buckets.getOrInsert(hash, []).push({ pattern, offset });
    }
    if (pattern.unsplit) return;
    const pair = (bytes[0]! << 8) | bytes[1]!;
    this.byFirstPair.getOrInsert(pair, []).push(pattern);
    this.byFirstByte.getOrInsert(bytes[0]!, []).push(pattern);
    this.firstBytes[bytes[0]!] = this.firstPairs[pair] = 1;
    for (const byte of bytes) this.alphabet[byte] = 1;
    this.longest = Math.max(this.longest, bytes.length);
  }

  search(bytes: Uint8Array): Hit<P>[] {
    const hits = [];
    const { occupied } = this;
    for (let at = 0, last = bytes.length - GRAM; at <= last; at += STRIDE) {
      const hash = hashAt(bytes, at);
      if (occupied[hash] === 0) continue;
      for (const { pattern, offset } of this.buckets.get(hash)!) {
        const start = at - offset;
        if (agrees(bytes, start, pattern.bytes, pattern.bytes.length)) hits.push({ pattern, start });
      }
    }
    return hits;
  }

  /** The patterns that begin with these bytes and go on. */
  begunBy(bytes: Uint8Array): P[] {
    const all = bytes.length > 1 ? this.byFirstPair.get((bytes[0]! << 8) | bytes[1]!) : this.byFirstByte.get(bytes[0]!);
    return (all ?? []).filter((one) => one.bytes.length > bytes.length && agrees(bytes, 0, one.bytes, bytes.length));
  }

  /** Where the longest tail starts that more bytes could complete to a pattern; `end` if there is none. */
  openTail(bytes: Uint8Array, start = 0, end = bytes.length): number {
    const { alphabet, firstPairs } = this;
    if (end === start || !alphabet[bytes[end - 1]!]) return end;
    let open = this.firstBytes[bytes[end - 1]!] ? end - 1 : end;
    const first = Math.max(start, end - this.longest + 1);
    for (let at = end - 2; at >= first && alphabet[bytes[at]!]; at--) {
      const pair = (bytes[at]! << 8) | bytes[at + 1]!;
      if (firstPairs[pair] === 0) continue;
      for (const pattern of this.byFirstPair.get(pair)!) {
        if (pattern.bytes.length > end - at && agrees(bytes, at, pattern.bytes, end - at)) open = at;
      }
    }
    return open;
  }
}
