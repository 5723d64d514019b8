import type { Readable } from 'node:stream';
import type { Header, WireRequest } from '../../shared/protocol/wire';
import type { ResponseHead, TransportFailure } from '../../shared/recording/frame';
import type { ConnectionOptions } from './connection-options';

/** Takes a response as it arrives. It ends with `close` or `fail`, unless `signal` fires first. */
export interface ResponseSink {
  readonly signal: AbortSignal;
  head(head: ResponseHead): void;
  /** These two return false when the transport should pause until `drained`. */
  chunk(bytes: Uint8Array): boolean;
  message(bytes: Uint8Array): boolean;
  drained(): Promise<void>;
  trailers(headers: Header[]): void;
  fail(failure: TransportFailure): void;
  close(): void;
}

/** For a response that is not cut into gRPC messages. */
export type ChunkSink = Omit<ResponseSink, 'message'>;

/** A request whose body may still be arriving, as in a tap. */
export type StreamedRequest = Omit<WireRequest, 'body'> & { body: Uint8Array | Readable };

/** Starts a request. Every failure goes to the sink, so the promise never rejects. */
export type Transport = (request: WireRequest, connection: ConnectionOptions, sink: ResponseSink) => Promise<void>;
