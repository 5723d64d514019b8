import { createServer as createHttp1Server } from 'node:http';
import { createServer as createHttp2Server, type ServerHttp2Stream } from 'node:http2';
import { createServer, type Socket } from 'node:net';
import { toBytes } from '../../shared/bytes';
import { httpUrl, isLoopbackHost } from '../../shared/hosts';
import { GRPC_STATUSES } from '../../shared/protocol/errors';
import { headerValue, type Header } from '../../shared/protocol/wire';
import { messageOf } from '../../shared/user-error';
import { listen } from '../system/listen';
import { http1Visit, http2Visit, type Visit } from './visit';

export interface StandIn {
  url: string;
  port: number;
  close(): void;
}

/** `url` is the request's address on the stand-in, under the name by which the client reached it. */
export type Serve = (visit: Visit, url: URL) => Promise<void>;

export const HTTP2_OPTIONS = { maxSessionMemory: 1024, settings: { initialWindowSize: 4 * 2 ** 20 } };

/** A server on loopback that stands in for an agent, with HTTP/1.1 and gRPC on one port. */
export async function startStandIn(port: number, serve: Serve): Promise<StandIn> {
  const receive = (visit: Visit): void => {
    const url = addressOf(visit);
    if (typeof url === 'string') return refuse(visit, 403, url);
    serve(visit, url).catch((error: unknown) => abandon(visit, error));
  };
  const http1 = createHttp1Server({ keepAliveTimeout: 0, maxHeaderSize: 256 * 1024 }, (request, response) =>
    receive(http1Visit(request, response)),
  );
  const http2 = createHttp2Server(HTTP2_OPTIONS);
  http2.on('session', (session) => session.setLocalWindowSize(HTTP2_OPTIONS.settings.initialWindowSize));
  http2.on('stream', (stream: ServerHttp2Stream, _headers: unknown, _flags: unknown, rawHeaders: string[]) =>
    receive(http2Visit(stream, rawHeaders)),
  );

  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('error', () => {}).on('close', () => sockets.delete(socket));
    socket.once('readable', () => {
      const start = socket.read(3) as Buffer | null;
      if (!start) return void socket.destroy();
      socket.unshift(start);
      // An HTTP/2 client opens with "PRI * HTTP/2.0".
      (start.toString() === 'PRI' ? http2 : http1).emit('connection', socket);
    });
  });
  const bound = await listen(server, '127.0.0.1', port);
  return {
    url: `http://127.0.0.1:${bound}`,
    port: bound,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** A whole answer. For gRPC, the headers hold the status. */
export function answer(
  visit: Visit,
  { status, headers, body }: { status: number; headers: Header[]; body: Uint8Array },
): void {
  visit.body.resume();
  if (visit.grpc) return visit.end(headers);
  visit.head(status, [...headers, ['Content-Length', String(body.length)]]);
  visit.write(body);
  visit.end();
}

/** A rewritten card must not outlive the server that it points at. */
export const UNCACHED: Header = ['Cache-Control', 'no-store'];

export function answerWithCard(visit: Visit, body: Uint8Array): void {
  answer(visit, { status: 200, headers: [['Content-Type', 'application/json'], UNCACHED], body });
}

const GRPC_EQUIVALENTS = {
  403: 'PERMISSION_DENIED',
  404: 'UNIMPLEMENTED',
  413: 'RESOURCE_EXHAUSTED',
  502: 'UNAVAILABLE',
} as const;

/** The stand-in's own refusal, below the protocol. */
export function refuse(visit: Visit, status: keyof typeof GRPC_EQUIVALENTS, reason: string): void {
  const message = `A2A Lens: ${reason}`;
  const headers: Header[] = visit.grpc
    ? [
        ['grpc-status', String(GRPC_STATUSES.indexOf(GRPC_EQUIVALENTS[status]))],
        ['grpc-message', encodeURI(message.toWellFormed())],
      ]
    : [['Content-Type', 'text/plain; charset=utf-8']];
  answer(visit, { status, headers, body: toBytes(`${message}\n`) });
}

/** Says what went wrong if the answer has not begun, and otherwise breaks it off. */
function abandon(visit: Visit, error: unknown): void {
  try {
    if (!visit.begun()) return refuse(visit, 502, messageOf(error));
  } catch {
    // A head that Node refused half-way leaves the response unusable.
  }
  visit.cut();
}

/** Docker Desktop's name for this machine. No public DNS can answer for it. */
const CONTAINER_HOST = 'host.docker.internal';

/** The request's URL, or why it is refused. A page that rebinds its DNS name to loopback still sends that name. */
function addressOf({ host, target, headers }: Visit): URL | string {
  const own = /^[\w.:[\]-]+$/.test(host) ? httpUrl(`http://${host}`) : undefined;
  if (!own || !(isLoopbackHost(own.hostname) || own.hostname === CONTAINER_HOST)) {
    return 'this server answers only under a loopback name, such as 127.0.0.1 or localhost.';
  }
  const origin = headerValue(headers, 'origin');
  const foreignPage =
    origin === undefined
      ? headerValue(headers, 'sec-fetch-site') === 'cross-site'
      : !isLoopbackHost(httpUrl(origin)?.hostname ?? '');
  if (foreignPage) return 'this server does not answer web pages from other machines.';
  const url = httpUrl(target.startsWith('/') ? own.origin + target : target);
  return url?.origin === own.origin ? url : 'this server stands in for one agent, and is not a general proxy.';
}
