import { connect, constants, type ClientHttp2Session, type ClientHttp2Stream } from 'node:http2';
import { headerValue, type Header } from '../../shared/protocol/wire';
import type { TransportFailure } from '../../shared/recording/frame';
import type { ConnectionOptions } from '../transports/connection-options';
import { openSocket } from '../transports/connections';
import { explainFailure } from '../transports/explain-failure';
import { listHeaders } from '../transports/list-headers';
import type { ChunkSink, StreamedRequest } from '../transports/response-sink';
import { peerOf, routeTo, type Peer } from '../transports/route';
import { HTTP2_OPTIONS } from './stand-in';
import { endToEnd, http2Headers } from './visit';

interface Link {
  session: ClientHttp2Session;
  peer: Peer;
}

/** The HTTP/2 error code of a stream that the agent reset, as opposed to a connection that was lost. */
export function resetCodeOf({ code }: TransportFailure): number | undefined {
  const digits = /^RST_STREAM (\d+)$/.exec(code ?? '')?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Forwards gRPC as plain HTTP/2. A gRPC library would set its own user agent, deadline and compression. */
export class GrpcUpstream {
  private readonly links = new Map<string, Promise<Link>>();

  /** The sink gets the body as chunks, with gRPC's framing still in them. */
  async send(request: StreamedRequest, connection: ConnectionOptions, sink: ChunkSink): Promise<void> {
    try {
      const { origin, pathname } = new URL(request.url);
      const link = await this.linkTo(origin, connection);
      if (sink.signal.aborted) return;
      const stream = link.session.request({
        ...http2Headers(request.headers),
        ':method': request.method,
        ':path': pathname,
      });
      if (request.body instanceof Uint8Array) stream.end(request.body);
      else request.body.pipe(stream);
      sink.signal.addEventListener('abort', () => stream.close(constants.NGHTTP2_CANCEL), { once: true });
      readResponse(stream, link, request.url, sink);
    } catch (error) {
      sink.fail(explainFailure(error, request.url, false));
    }
  }

  close(): void {
    for (const link of this.links.values())
      link.then(
        ({ session }) => session.destroy(),
        () => {},
      );
  }

  private async linkTo(origin: string, connection: ConnectionOptions): Promise<Link> {
    const known = this.links.get(origin);
    const link = await known?.catch(() => undefined);
    if (link && !link.session.closed && !link.session.destroyed) return link;
    // Calls that waited for the same dead link share its successor.
    if (this.links.get(origin) === known) this.links.set(origin, openLink(origin, connection));
    return this.links.get(origin)!;
  }
}

async function openLink(origin: string, connection: ConnectionOptions): Promise<Link> {
  const route = await routeTo(origin, connection, 'grpc');
  const socket = await openSocket(route, 'h2');
  const peer = peerOf(socket, route);
  // Each stream hears of the session's failure.
  const session = connect(origin, { ...HTTP2_OPTIONS, createConnection: () => socket }).on('error', () => {});
  session.setLocalWindowSize(HTTP2_OPTIONS.settings.initialWindowSize);
  return { session, peer };
}

function readResponse(stream: ClientHttp2Stream, { session, peer }: Link, url: string, sink: ChunkSink): void {
  let answered = false;
  let trailers: Header[] | undefined;
  let failure: unknown;
  stream.on('response', (fields: { ':status'?: number }, _flags: number, raw: string[]) => {
    const headers = endToEnd(listHeaders(raw));
    answered = true;
    if (headerValue(headers, 'grpc-status') !== undefined) trailers = headers;
    else sink.head({ status: fields[':status']!, headers, ...peer });
  });
  stream.on('data', (bytes: Buffer) => {
    if (sink.chunk(bytes)) return;
    stream.pause();
    void sink.drained().then(() => stream.resume());
  });
  stream.on('trailers', (_fields: unknown, _flags: number, raw: string[]) => (trailers = listHeaders(raw)));
  stream.on('error', (error) => (failure = error));
  // An agent may answer before the client has finished sending.
  stream.on('end', () => trailers && stream.close());
  stream.on('close', () => {
    if (sink.signal.aborted) return;
    // A stream that is cut while paused still holds bytes.
    stream.removeAllListeners('data');
    for (let rest = stream.read(); rest; rest = stream.read()) sink.chunk(rest);
    if (trailers) sink.trailers(trailers);
    if (trailers || (answered && !stream.rstCode && !session.destroyed)) return sink.close();
    const lost = new Error('Connection dropped', { cause: failure });
    const code = session.destroyed ? {} : { code: `RST_STREAM ${stream.rstCode}` };
    sink.fail({ ...explainFailure(lost, url, answered), ...code });
  });
}
