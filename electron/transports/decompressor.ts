import { Duplex, PassThrough, type Transform } from 'node:stream';
import { createBrotliDecompress, createInflateRaw, createUnzip, createZstdDecompress } from 'node:zlib';
import { headerValue, type Header } from '../../shared/protocol/wire';
import { messageOf } from '../../shared/user-error';

const COMPRESSION = /\b(?:gzip|deflate|br|zstd|compress)\b/g;
/** Enough that compressed bytes are all but certain not to pass for text. */
const START_BYTES = 16;
const OTHERS_FAIL = 'Clients that trust the header fail on it';
const NOT_KEPT = 'What could not be unpacked is not kept, since a secret in it could not be masked';

/** How a body is read, and what is wrong with its label. */
interface Reading {
  unpacker?: Transform;
  fault?: string;
}

/**
 * Undefined for a body that is not marked as compressed. A mislabelled body is read as what it is, and the stream fails
 * only after all of it has been passed on. Packed bytes are never passed on, because masking cannot see into them.
 */
export function decompressorFor(headers: readonly Header[]): Duplex | undefined {
  const codings = headerValue(headers, 'content-encoding')?.toLowerCase().match(COMPRESSION);
  return codings ? new Decompressor(codings.join(', ')) : undefined;
}

function readingOf(start: Buffer, coding: string): Reading {
  if (start.length === 0) return { unpacker: new PassThrough() };
  // Brotli packs an empty body into one byte, which may be printable.
  if (start.length > 1 && isText(start)) {
    return { unpacker: new PassThrough(), fault: `it is plain text, and is kept as it came. ${OTHERS_FAIL}` };
  }
  if (coding === 'br') return { unpacker: createBrotliDecompress() };
  if (coding === 'zstd') return { unpacker: createZstdDecompress() };
  if (coding !== 'gzip' && coding !== 'deflate') return {};
  if (hasWrapper(start)) return { unpacker: createUnzip() };
  // RFC 9110 §8.4.1.2 notes that some servers send deflate without its wrapper, and clients take it.
  const fault = `it is raw deflate, and is kept unpacked. ${OTHERS_FAIL}`;
  return { unpacker: createInflateRaw(), fault: coding === 'gzip' ? fault : undefined };
}

function isText(start: Buffer): boolean {
  // As a stream, so that a character cut off at the end does not count.
  return !/[^\P{Cc}\t\n\r]|\ufffd/u.test(new TextDecoder().decode(start, { stream: true }));
}

/** The first bytes of gzip (RFC 1952) or of zlib (RFC 1950). */
function hasWrapper([first = 0, second = 0]: Buffer): boolean {
  return (first === 0x1f && second === 0x8b) || ((first & 0x0f) === 8 && (first * 256 + second) % 31 === 0);
}

class Decompressor extends Duplex {
  private start = Buffer.alloc(0);
  private unpacker: Transform | undefined;
  private failure: Error | undefined;

  constructor(private readonly coding: string) {
    // Without read-ahead, `_read` comes only once all earlier output has been taken.
    super({ readableHighWaterMark: 0 });
  }

  override _write(bytes: Buffer, _encoding: string, done: () => void): void {
    if (this.unpacker) return void this.unpacker.write(bytes, () => done());
    this.start = Buffer.concat([this.start, bytes]);
    if (this.start.length >= START_BYTES) this.begin();
    done();
  }

  override _final(done: () => void): void {
    if (!this.unpacker) this.begin();
    this.unpacker?.end();
    done();
  }

  override _read(): void {
    if (this.failure) this.destroy(this.failure);
    else this.unpacker?.resume();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.unpacker?.destroy();
    done(error);
  }

  private begin(): void {
    const { unpacker, fault } = readingOf(this.start.subarray(0, START_BYTES), this.coding);
    const begins = `it begins with the bytes ${this.start.toString('hex', 0, 4)}`;
    if (!unpacker) return this.fail(`${begins}, and A2A Lens reads only gzip, deflate, br or zstd. ${NOT_KEPT}`);
    this.unpacker = unpacker
      .on('data', (bytes: Buffer) => this.push(bytes) || unpacker.pause())
      .on('end', () => (fault ? this.fail(fault) : this.push(null)))
      .on('error', (error) => this.fail(`${begins}, and unpacking stops at “${messageOf(error)}”. ${NOT_KEPT}`));
    unpacker.write(this.start);
  }

  /** Destroying a stream drops its unread output, so that waits until there is none. */
  private fail(reason: string): void {
    this.failure = new Error(`The body is marked as ${this.coding}, but ${reason}`);
    if (this.readableLength === 0) this.destroy(this.failure);
  }
}
