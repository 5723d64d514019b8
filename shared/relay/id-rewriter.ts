import { concatBytes, NO_BYTES, toBytes, toText } from '../bytes';
import type { Json } from '../json/json';
import { readJsonBody } from '../protocol/json-body';

const [LF, CR, QUOTE, COMMA, COLON, BACKSLASH] = [0x0a, 0x0d, 0x22, 0x2c, 0x3a, 0x5c];
const DATA_FIELD = toBytes('data:');
const ID_KEY = toBytes('id');
const NOT_DATA = -1;

const opens = (byte: number): boolean => byte === 0x7b || byte === 0x5b;
const closes = (byte: number): boolean => byte === 0x7d || byte === 0x5d;

/**
 * Replaces the `id` of each JSON-RPC response in a body or an SSE stream, however it is cut into chunks, and leaves
 * every other byte alone. It scans rather than parses, so a broken event is rewritten too and stays broken.
 */
export class IdRewriter {
  private readonly recorded: string;
  private readonly asked: string;
  private readonly replacements = new Map<string, Uint8Array>();
  private format: 'json' | 'sse' | undefined;
  /** How much of `data:` the SSE line has matched. */
  private column = 0;
  private afterCr = false;
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** How much of `id` the latest string has matched, or -1. */
  private keyMatch = -1;
  private expectsId = false;
  /** The start of an id that a chunk's end cut through. */
  private held: Uint8Array[] | undefined;

  constructor(recorded: Json, asked: Json) {
    this.recorded = JSON.stringify(recorded);
    this.asked = JSON.stringify(asked);
  }

  feed(chunk: Uint8Array): Uint8Array {
    if (this.recorded === this.asked) return chunk;
    const pieces: Uint8Array[] = [];
    let from = 0;
    const settle = (end: number): void => {
      pieces.push(this.replace(concatBytes([...this.held!, chunk.subarray(from, end)])));
      this.held = undefined;
      from = end;
    };
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (this.held && (this.inString ? byte < 0x20 : byte <= 0x20 || byte === COMMA || closes(byte))) settle(at);
      if (this.format !== 'json' && !this.isData(byte)) continue;
      if (this.expectsId && byte > 0x20) {
        this.expectsId = false;
        if (!opens(byte)) {
          pieces.push(chunk.subarray(from, at));
          from = at;
          this.held = [];
        }
      }
      this.scan(byte);
    }
    (this.held ?? pieces).push(chunk.subarray(from));
    return pieces.length === 1 ? pieces[0]! : concatBytes(pieces);
  }

  /** What was held back when the body was cut inside an id. */
  end(): Uint8Array {
    return this.held ? concatBytes(this.held) : NO_BYTES;
  }

  private isData(byte: number): boolean {
    if (this.format === undefined && byte > 0x20 && byte < 0x80) {
      this.format = opens(byte) ? 'json' : 'sse';
      if (this.format === 'json') return true;
    }
    if (this.format === undefined) return false;
    const secondHalf = this.afterCr && byte === LF;
    this.afterCr = byte === CR;
    if (byte === LF || byte === CR) {
      if (this.column === 0 && !secondHalf) {
        this.depth = 0;
        this.inString = this.escaped = this.expectsId = false;
      }
      this.column = 0;
      return false;
    }
    if (this.column === DATA_FIELD.length) return true;
    this.column = byte === DATA_FIELD[this.column] ? this.column + 1 : NOT_DATA;
    return false;
  }

  private scan(byte: number): void {
    if (this.inString) {
      if (byte === QUOTE && !this.escaped) this.inString = false;
      else if (this.keyMatch >= 0) this.keyMatch = byte === ID_KEY[this.keyMatch] ? this.keyMatch + 1 : -1;
      this.escaped = byte === BACKSLASH && !this.escaped;
    } else if (byte === QUOTE) {
      this.inString = true;
      this.keyMatch = this.depth === 1 ? 0 : -1;
    } else if (byte === COLON) this.expectsId = this.depth === 1 && this.keyMatch === ID_KEY.length;
    else if (opens(byte)) this.depth++;
    else if (closes(byte)) this.depth--;
  }

  private replace(written: Uint8Array): Uint8Array {
    const text = toText(written);
    let replacement = this.replacements.get(text);
    if (!replacement) {
      const id = JSON.stringify(readJsonBody(text).json);
      // A wrong id that happens to be the new client's must stay wrong.
      const swapped = id === this.recorded ? this.asked : id === this.asked ? this.recorded : undefined;
      if (swapped === undefined || (id === 'null' && id !== this.recorded)) return written;
      this.replacements.set(text, (replacement = toBytes(swapped)));
    }
    return replacement;
  }
}
