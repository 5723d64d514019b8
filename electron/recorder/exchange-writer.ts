import type { Duplex } from 'node:stream';
import { NO_BYTES } from '../../shared/bytes';
import { formatBytes } from '../../shared/format';
import { DECOMPRESSION_LIMIT } from '../../shared/limits';
import { headerValue, type Header } from '../../shared/protocol/wire';
import type { Frame, ResponseHead, TransportFailure } from '../../shared/recording/frame';
import { messageOf } from '../../shared/user-error';
import { decompressorFor } from '../transports/decompressor';
import { EVENT_TOO_LARGE } from '../transports/explain-failure';
import type { ResponseSink } from '../transports/response-sink';
import type { ExchangeProgress } from './intake';
import type { RecordingWriter } from './recording-writer';

/** Records the response to one request. Bodies are decompressed first, since masking must see their text. */
export class ExchangeWriter implements ResponseSink {
  /** What the fold has made of it, as of the last committed batch. */
  progress: ExchangeProgress | undefined;
  onProgress: ((progress: ExchangeProgress) => void) | undefined;
  /** These two see the response unmasked. */
  onHead: ((head: ResponseHead) => void) | undefined;
  onChunk: ((bytes: Uint8Array) => void) | undefined;
  /** The largest body that is taken, in bytes. */
  limit = Infinity;
  response: ResponseHead | undefined;
  failure: TransportFailure | undefined;
  private readonly ending = Promise.withResolvers<void>();
  /** Resolves once its last frame is queued. */
  readonly ended = this.ending.promise;
  private readonly aborter = new AbortController();
  private open = true;
  private decompressor: Duplex | undefined;
  private compressedBytes = 0;
  private bodyBytes = 0;

  constructor(
    private readonly writer: RecordingWriter,
    readonly index: number,
  ) {}

  /** Fires when the exchange is ended from our side. Its transport must then hang up. */
  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  get isOpen(): boolean {
    return this.open;
  }

  /** Ends the exchange at once: as stopped by the user or, given a failure, as failed. */
  abort(failure?: TransportFailure): void {
    if (!this.open) return;
    this.end('user', failure);
    this.decompressor?.destroy();
    this.aborter.abort();
  }

  /** Aborts when a signal fires. A TimeoutError as its reason is recorded as a failure. */
  abortOn(signal: AbortSignal | undefined): void {
    const stop = (): void => {
      const { name, message } = signal!.reason as Error;
      this.abort(name === 'TimeoutError' ? { name, message } : undefined);
    };
    if (signal?.aborted) return stop();
    signal?.addEventListener('abort', stop);
    void this.ended.then(() => signal?.removeEventListener('abort', stop));
  }

  head(head: ResponseHead): void {
    this.write('head', (this.response = head));
    this.decompressor = decompressorFor(head.headers);
    if (this.decompressor) this.readFrom(this.decompressor, headerValue(head.headers, 'content-encoding')!);
    this.onHead?.(head);
  }

  chunk(bytes: Uint8Array): boolean {
    if (!this.decompressor) return this.writeChunk(bytes);
    this.compressedBytes += bytes.length;
    this.decompressor.write(bytes);
    return !this.writer.congested;
  }

  message(bytes: Uint8Array): boolean {
    return this.write('message', undefined, bytes);
  }

  drained(): Promise<void> {
    return this.writer.drained();
  }

  trailers(headers: Header[]): void {
    this.write('trailers', { headers });
  }

  fail(failure: TransportFailure): void {
    this.afterBody(() => this.end('peer', failure));
  }

  close(): void {
    this.afterBody(() => this.end('peer'));
  }

  /** Called by the recording's writer after each batch that held frames of this exchange. */
  advance(progress: ExchangeProgress): void {
    this.progress = progress;
    if (progress.overLimit) this.abort({ name: 'LimitError', message: EVENT_TOO_LARGE });
    this.onProgress?.(progress);
  }

  private write(kind: Frame['kind'], meta: Frame['meta'], bytes = NO_BYTES): boolean {
    return !this.open || this.writer.write(kind, this.index, meta, bytes);
  }

  private writeChunk(bytes: Uint8Array): boolean {
    if ((this.bodyBytes += bytes.length) > this.limit) {
      this.abort({ name: 'LimitError', message: `The reply is larger than the limit of ${formatBytes(this.limit)}.` });
    }
    this.onChunk?.(bytes);
    return this.write('chunk', undefined, bytes);
  }

  private end(by: 'peer' | 'user', failure?: TransportFailure): void {
    if (!this.open) return;
    this.failure = failure;
    this.write(failure ? 'error' : 'close', failure ?? { by });
    this.open = false;
    this.ending.resolve();
  }

  private afterBody(finish: () => void): void {
    if (!this.decompressor || this.compressedBytes === 0) return finish();
    // If it fails instead, its error ends the exchange.
    this.decompressor.once('end', finish).end();
  }

  private readFrom(decompressor: Duplex, encoding: string): void {
    decompressor.on('data', (bytes: Buffer) => {
      const size = this.bodyBytes + bytes.length;
      if (size > DECOMPRESSION_LIMIT.bytes && size > DECOMPRESSION_LIMIT.ratio * this.compressedBytes) {
        const message = `The ${encoding} body unpacks to more than ${formatBytes(DECOMPRESSION_LIMIT.bytes)} from ${formatBytes(this.compressedBytes)}, which is the limit.`;
        this.abort({ name: 'LimitError', message });
      } else if (!this.writeChunk(bytes)) {
        decompressor.pause();
        void this.drained().then(() => decompressor.resume());
      }
    });
    decompressor.on('error', (error) => {
      this.abort({ name: 'DecompressionError', message: `${messageOf(error)}.` });
    });
  }
}
