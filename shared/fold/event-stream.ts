import { createParser } from 'eventsource-parser';
import { concatBytes, toText } from '../bytes';

const LF = 0x0a;
const CR = 0x0d;
const COLON = 0x3a;

export interface EventStreamListener {
  /** `start` and `end` are the event's byte offsets in the body, its closing blank line included. */
  event(data: string, start: number, end: number, notUtf8: boolean, stray: string | undefined): void;
  heartbeat(start: number, end: number): void;
  /** Lines that are neither a field nor a comment, and that no client will see. */
  stray(text: string, start: number, end: number): void;
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/**
 * Reads an SSE body. The bytes are cut at blank lines before they are parsed, so that each event knows where it lies,
 * and a comment counts as a heartbeat the moment that its line ends.
 */
export class EventStream {
  /** The unfinished block. */
  private pieces: Uint8Array[] = [];
  private blockStart = 0;
  private received = 0;
  private atLineStart = true;
  private afterCr = false;
  private data: string | undefined;
  private stray: string | undefined;
  private hasComment = false;

  private readonly parser = createParser({
    onEvent: ({ data }) => (this.data = data),
    onComment: () => (this.hasComment = true),
    onError: ({ type, line }) => {
      if (type === 'unknown-field') this.stray = `${this.stray ?? ''}${line}\n`;
    },
  });

  constructor(private readonly listener: EventStreamListener) {}

  get pendingBytes(): number {
    return this.received - this.blockStart;
  }

  feed(chunk: Uint8Array): void {
    if (chunk.length === 0) return;
    const base = this.received;
    this.received += chunk.length;
    let position = this.afterCr && chunk[0] === LF ? 1 : 0;
    let from = 0;
    if (position === 1 && this.pieces.length === 0) this.blockStart += from = 1;
    this.afterCr = chunk[chunk.length - 1] === CR;

    let cr = chunk.indexOf(CR, position);
    let lf = chunk.indexOf(LF, position);
    while (cr >= 0 || lf >= 0) {
      const lineEnd = cr >= 0 && (lf < 0 || cr < lf) ? cr : lf;
      const blank = this.atLineStart && lineEnd === position;
      position = lineEnd + (lineEnd === cr && lf === cr + 1 ? 2 : 1);
      this.atLineStart = true;
      if (blank || (this.pieces[0]?.[0] ?? chunk[from]) === COLON) {
        this.readBlock(chunk.subarray(from, position), base + position);
        from = position;
      }
      if (cr >= 0 && cr < position) cr = chunk.indexOf(CR, position);
      if (lf >= 0 && lf < position) lf = chunk[position] === LF ? position : chunk.indexOf(LF, position);
    }
    if (position < chunk.length) this.atLineStart = false;
    if (from < chunk.length) this.pieces.push(chunk.subarray(from));
  }

  /** What the end of the body cut off, if it held more than comments. `data` is absent when it had no data line. */
  finish(): { data?: string; stray?: string; start: number; end: number } | undefined {
    const start = this.blockStart;
    this.parse(`${toText(concatBytes(this.pieces))}\n\n`);
    this.pieces = [];
    this.blockStart = this.received;
    const { data, stray } = this;
    return data === undefined && !stray ? undefined : { data, stray, start, end: this.received };
  }

  private readBlock(tail: Uint8Array, end: number): void {
    let block = tail;
    if (this.pieces.length > 0) {
      block = concatBytes([...this.pieces, tail]);
      this.pieces = [];
    }
    const start = this.blockStart;
    this.blockStart = end;
    const text = toText(block);
    // The parser would wait to see whether a final CR is half of a CRLF.
    this.parse(block[block.length - 1] === CR ? `${text}\n` : text);
    if (this.data) this.listener.event(this.data, start, end, text.includes('\uFFFD') && !isUtf8(block), this.stray);
    else if (this.stray) this.listener.stray(text, start, end);
    else if (this.hasComment || text.trim() !== '') this.listener.heartbeat(start, end);
  }

  private parse(text: string): void {
    this.data = this.stray = undefined;
    this.hasComment = false;
    this.parser.feed(text);
  }
}
