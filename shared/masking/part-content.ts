import { toBytes, toText } from '../bytes';
import type { Base64Decoder } from '../views/part-list';
import { binaryOf } from './binary-of';
import { unescaped } from './json-fields';
import type { PartSpan } from './part-spans';
import { MASK_BYTE } from './spellings';

const BACKSLASH = 0x5c;
const DIGITS = toBytes('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/');
const ESCAPE = /^\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.?)/s;

/** The decoded text or file of one part. What is written to it is passed on as changes to the bytes on the wire. */
export class PartContent {
  readonly bytes: Uint8Array;
  readonly first: boolean;
  private readonly wire: Uint8Array;
  private readonly escaped: boolean;
  /** Where each byte of a text, or each digit of a file, starts on the wire. */
  private places?: number[];

  constructor(
    event: Uint8Array,
    private readonly span: PartSpan,
    decodeBase64: Base64Decoder,
    private readonly change: (at: number, byte: number) => void,
  ) {
    this.first = span.first;
    this.wire = event.subarray(span.start, span.end);
    this.escaped = span.form !== 'bytes' && this.wire.includes(BACKSLASH);
    const text = (): string => (this.escaped ? unescaped(this.wire) : toText(this.wire));
    if (span.form === 'base64') this.bytes = decodeBase64(text()) ?? new Uint8Array();
    else this.bytes = this.escaped ? this.unescape() : this.wire;
  }

  /** Returns whether the byte was another. */
  write(index: number, byte: number): boolean {
    if (this.bytes[index] === byte) return false;
    this.bytes[index] = byte;
    if (this.span.form !== 'base64') this.put(index, byte);
    else for (const digit of [0, 1]) this.encode(Math.floor((index * 4) / 3) + digit);
    return true;
  }

  private encode(digit: number): void {
    const at = Math.floor((digit * 3) / 4);
    const pair = (this.bytes[at]! << 8) | (this.bytes[at + 1] ?? 0);
    this.put(digit, DIGITS[(pair >> (10 - ((digit * 6) % 8))) & 0x3f]!);
  }

  private put(index: number, byte: number): void {
    const at = this.escaped ? (this.places ??= this.locate())[index]! : index;
    const length = this.escaped ? this.escapeAt(at).length : 0;
    // An escape is longer than its character, so in base64 it has to stay for the text to keep both of its lengths.
    if (length > 0 && byte !== MASK_BYTE) return;
    for (let offset = 0; offset < Math.max(1, length); offset++) this.change(this.span.start + at + offset, byte);
  }

  private escapeAt(at: number): string {
    return this.wire[at] === BACKSLASH ? ESCAPE.exec(binaryOf(this.wire.subarray(at, at + 12)))![0] : '';
  }

  private locate(): number[] {
    const places: number[] = [];
    this.decode((at, byte) => (this.span.form === 'string' || byte > 0x0d) && places.push(at));
    return places;
  }

  private unescape(): Uint8Array {
    const bytes = new Uint8Array(this.wire.length);
    let length = 0;
    this.decode((_at, byte) => (bytes[length++] = byte));
    return bytes.subarray(0, length);
  }

  private decode(take: (at: number, byte: number) => void): void {
    for (let at = 0; at < this.wire.length;) {
      const escape = this.escapeAt(at);
      if (escape) for (const byte of meaningOf(escape)) take(at, byte);
      else take(at, this.wire[at]!);
      at += escape.length || 1;
    }
  }
}

const meanings = new Map<string, Uint8Array>();

function meaningOf(escape: string): Uint8Array {
  const meaning = meanings.get(escape) ?? toBytes(unescaped(toBytes(escape))).subarray(0, escape.length);
  if (escape.length === 2) meanings.set(escape, meaning);
  return meaning;
}
