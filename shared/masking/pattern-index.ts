/** Every pattern is at least this long, which lets a search skip most of its input. */
export const SHORTEST_PATTERN = 8;
const GRAM = 4;
const STRIDE = SHORTEST_PATTERN - GRAM + 1;

export interface Pattern {
  bytes: Uint8Array;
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
  private readonly byFirstByte: (P[] | undefined)[] = [];
  private readonly alphabet = new Uint8Array(256);
  private longest = 0;

  add(pattern: P): void {
    const { bytes } = pattern;
    for (let offset = bytes.length - SHORTEST_PATTERN; offset <= bytes.length - GRAM; offset++) {
      const hash = hashAt(bytes, offset);
      if (!this.occupied[hash]) this.buckets.set(hash, []);
      this.occupied[hash] = 1;
      this.buckets.get(hash)!.push({ pattern, offset });
    }
    (this.byFirstByte[bytes[0]!] ??= []).push(pattern);
    for (const byte of bytes) this.alphabet[byte] = 1;
    this.longest = Math.max(this.longest, bytes.length);
  }

  search(bytes: Uint8Array): { pattern: P; start: number }[] {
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

  /** Where the longest tail starts that more bytes could complete to a pattern; the length if there is none. */
  openTail(bytes: Uint8Array): number {
    const first = Math.max(0, bytes.length - this.longest + 1);
    let open = bytes.length;
    for (let at = bytes.length - 1; at >= first && this.alphabet[bytes[at]!]; at--) {
      const length = bytes.length - at;
      const begun = (pattern: P): boolean => pattern.bytes.length > length && agrees(bytes, at, pattern.bytes, length);
      if (this.byFirstByte[bytes[at]!]?.some(begun)) open = at;
    }
    return open;
  }
}
