import { MAX_REDIRECTS } from '../../shared/limits';
import { headerValue, type WireRequest } from '../../shared/protocol/wire';
import type { RequestHead, ResponseHead } from '../../shared/recording/frame';
import type { ExchangeWriter } from '../recorder/exchange-writer';
import type { RecordingWriter } from '../recorder/recording-writer';
import type { ConnectionOptions } from './connection-options';
import { redirectOf } from './redirect';
import type { Transport } from './response-sink';

export interface RecordedSend {
  request: WireRequest;
  connection: ConnectionOptions;
  /** What the request frame says besides the request itself. */
  about: Omit<RequestHead, 'method' | 'url' | 'headers'>;
  /** Stops the exchange. A TimeoutError as its reason is recorded as a failure. */
  signal?: AbortSignal;
  /** The body holds a credential, so it never follows a redirect to another origin. */
  secretBody?: boolean;
  /** `same-origin` fails at a redirect to another origin. `none` returns the redirect as the response. */
  redirects?: 'same-origin' | 'none';
  /** The largest body that is taken, in bytes. */
  limit?: number;
  /** Called for the request and for each redirect of it, before it is sent. */
  onExchange?(exchange: ExchangeWriter): void;
}

export interface Sent {
  /** The last exchange, after any redirects. It has ended, but may not be committed yet. */
  exchange: ExchangeWriter;
  url: string;
  response?: ResponseHead;
}

/** Sends a request and follows its redirects, each as an exchange of the recording. */
export async function sendRecorded(writer: RecordingWriter, send: RecordedSend, hops = 0): Promise<Sent> {
  const { request, connection, about, signal } = send;
  const transport = await transportFor(about.binding === 'grpc');
  const { body, ...head } = request;
  const exchange = writer.begin({ ...about, ...head }, body);
  exchange.limit = send.limit ?? Infinity;
  send.onExchange?.(exchange);
  exchange.abortOn(signal);

  let next: RecordedSend | undefined;
  exchange.onHead = ({ status, headers }) => {
    const location = headerValue(headers, 'location');
    if (!location || send.redirects === 'none' || ![301, 302, 303, 307, 308].includes(status)) return;
    const redirect =
      hops < MAX_REDIRECTS
        ? redirectOf(send, status, location)
        : `The agent redirected ${MAX_REDIRECTS} times in a row, so it is likely a loop.`;
    if (typeof redirect === 'string') return exchange.abort({ name: 'RedirectError', message: redirect });
    next = redirect;
  };
  if (exchange.isOpen) await transport(request, connection, exchange);
  await exchange.ended;
  if (next && !exchange.signal.aborted) return sendRecorded(writer, next, hops + 1);
  return { exchange, url: request.url, response: exchange.response };
}

/** grpc-js is loaded only for a gRPC call. */
export async function transportFor(grpc: boolean): Promise<Transport> {
  return grpc ? (await import('./send-grpc')).sendGrpc : (await import('./send-http')).sendHttp;
}
