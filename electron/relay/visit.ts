import type { IncomingMessage, ServerResponse } from 'node:http';
import { constants, type OutgoingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import type { Readable, Writable } from 'node:stream';
import { NO_BYTES } from '../../shared/bytes';
import { headerValue, type Header } from '../../shared/protocol/wire';
import { listHeaders } from '../transports/list-headers';

/** One request to a tap or replay, and the way to answer it, alike over HTTP/1.1 and HTTP/2. */
export interface Visit {
  grpc: boolean;
  method: string;
  host: string;
  /** The request target, as it was sent. */
  target: string;
  headers: Header[];
  body: Readable;
  hasBody: boolean;
  /** Fires when the client hangs up before the answer has ended. */
  hungUp: AbortSignal;
  begun(): boolean;
  head(status: number, headers: readonly Header[]): void;
  /** Returns false when the writer should wait for `drained`. */
  write(bytes: Uint8Array): boolean;
  drained(): Promise<void>;
  /** Without a head, this is gRPC's reply of trailers only. */
  end(trailers?: readonly Header[]): void;
  /** Once what was written has left, drops the connection or, given its code, resets an HTTP/2 stream. */
  cut(resetCode?: number): void;
}

/** These describe one connection and are not passed on (RFC 9110 §7.6.1). */
const HOP_BY_HOP =
  /^(?::.*|connection|keep-alive|proxy-(?:connection|authorization)|transfer-encoding|upgrade|http2-settings|expect|host)$/i;

export function endToEnd(headers: readonly Header[]): Header[] {
  return without(headers, HOP_BY_HOP);
}

export function without(headers: readonly Header[], names: RegExp): Header[] {
  return headers.filter(([name]) => !names.test(name));
}

export function http2Headers(headers: readonly Header[]): OutgoingHttpHeaders {
  const grouped = new Map<string, string[]>();
  for (const [name, value] of endToEnd(headers)) grouped.getOrInsert(name.toLowerCase(), []).push(value);
  return Object.fromEntries([...grouped].map(([name, values]) => [name, values.length > 1 ? values : values[0]]));
}

export function http1Visit(request: IncomingMessage, response: ServerResponse): Visit {
  const { headers, socket } = request;
  response.sendDate = false;
  return {
    ...writing(response),
    grpc: false,
    method: request.method!,
    host: headers.host ?? '',
    target: request.url!,
    headers: listHeaders(request.rawHeaders),
    body: request,
    hasBody: Number(headers['content-length']) > 0 || 'transfer-encoding' in headers,
    head: (status, given) => response.writeHead(status, endToEnd(given).flat()).flushHeaders(),
    end(trailers = []) {
      response.addTrailers(trailers as [string, string][]);
      response.end();
    },
    cut() {
      // The response holds back what was written in this tick, and the socket knows nothing of it.
      if (response.headersSent) response.write('', () => socket.destroySoon());
      else socket.destroySoon();
    },
  };
}

export function http2Visit(stream: ServerHttp2Stream, rawHeaders: string[]): Visit {
  const headers = listHeaders(rawHeaders);
  const { session } = stream;
  const gone = (): boolean => stream.destroyed || stream.closed;
  // Node throws at fields that HTTP/2 forbids, which an agent or a trace may hold.
  const sending = (send: () => void): void => {
    try {
      if (!gone()) send();
    } catch (error) {
      stream.destroy(error as Error);
    }
  };
  // A reset by the client is reported as an error, and `hungUp` tells of it.
  stream.on('error', () => {});
  return {
    ...writing(stream),
    grpc: /^application\/grpc(?!-web)/i.test(headerValue(headers, 'content-type') ?? ''),
    method: headerValue(headers, ':method') ?? '',
    host: headerValue(headers, ':authority') ?? headerValue(headers, 'host') ?? '',
    target: headerValue(headers, ':path') ?? '',
    headers,
    body: stream,
    hasBody: !stream.endAfterHeaders,
    head(status, given) {
      sending(() =>
        stream.respond({ ...http2Headers(given), ':status': status }, { ...UNDATED, waitForTrailers: true }),
      );
    },
    end(trailers = []) {
      const fields = http2Headers(trailers);
      const alone = { 'content-type': 'application/grpc', ...fields, ':status': 200 };
      if (!stream.headersSent) sending(() => stream.respond(alone, { ...UNDATED, endStream: true }));
      else stream.once('wantTrailers', () => sending(() => stream.sendTrailers(fields))).end();
    },
    cut(resetCode) {
      const drop = (): void => {
        if (gone()) return;
        if (resetCode !== undefined) return stream.close(resetCode);
        // The ping's answer shows that the client has read all that came before.
        session!.ping(() => session!.destroy(undefined, constants.NGHTTP2_INTERNAL_ERROR));
      };
      if (stream.headersSent && !gone()) stream.write(NO_BYTES, drop);
      else drop();
    },
  };
}

const UNDATED = { sendDate: false };

function writing(out: Writable & { headersSent: boolean }): Pick<Visit, 'hungUp' | 'begun' | 'write' | 'drained'> {
  const hangUp = new AbortController();
  out.once('aborted', () => hangUp.abort()).once('close', () => out.writableEnded || hangUp.abort());
  return {
    hungUp: hangUp.signal,
    begun: () => out.headersSent,
    write: (bytes) => bytes.length === 0 || hangUp.signal.aborted || out.write(bytes),
    drained: () =>
      new Promise((resolve) => {
        const done = (): void => {
          out.off('drain', done).off('close', done);
          resolve();
        };
        if (out.writableNeedDrain) out.on('drain', done).on('close', done);
        else resolve();
      }),
  };
}
