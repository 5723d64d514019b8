import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import sirv from 'sirv';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Engine } from '../../electron/engine/engine';
import { FileWriter } from '../../electron/host/file-writer';
import { PAGE_HEADERS } from '../../electron/host/page-headers';
import { servePage } from '../../electron/host/serve-page';
import { listen } from '../../electron/system/listen';
import { pack, unpack } from '../../shared/host/packing';
import { Downloads } from './downloads';
import { afterToken, isLocal, newToken } from './gate';

export interface WebServer {
  url: string;
  /** Leads to `url` once. Safe to put on a browser's command line, which other users of the machine can read. */
  oneTimeUrl: string;
  close(): Promise<void>;
}

const REFUSAL = 'Open the whole address that a2a-lens printed when it started. It changes at every launch.\n';
const MOST_MESSAGE_BYTES = 1 << 29;

export async function startWebServer(engine: Engine, pageFolder: string, port: number): Promise<WebServer> {
  const token = newToken();
  let ticket = newToken();
  const files = new FileWriter();
  const downloads = new Downloads(files);
  const servePageFile = sirv(pageFolder, { dev: true, etag: true });
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MOST_MESSAGE_BYTES });

  function answer(request: IncomingMessage, response: ServerResponse): void {
    response.setHeaders(new Headers(PAGE_HEADERS));
    const path = afterToken(request, token);
    const hasTicket = afterToken(request, ticket) === '';
    if (!isLocal(request) || (path === undefined && !hasTicket)) {
      response.writeHead(403, { 'Content-Type': 'text/plain' }).end(REFUSAL);
    } else if (!path?.startsWith('/')) {
      if (hasTicket) ticket = newToken();
      response.writeHead(302, { Location: `/${token}/` }).end();
    } else if (!downloads.serve(path, response)) {
      request.url = path;
      // The page needs no ranges, and sirv throws on a backward one.
      delete request.headers.range;
      servePageFile(request, response);
    }
  }

  function join(socket: WebSocket): void {
    const link = servePage(
      engine,
      { files: files.group, web: downloads.group },
      {
        post: (bytes) => socket.send(bytes),
        on: (listener) => void socket.on('message', listener),
        serialize: pack,
        deserialize: unpack,
      },
    );
    socket.on('close', link.close).on('error', () => socket.terminate());
  }

  const server = createServer(answer).on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (isLocal(request) && request.headers.origin && afterToken(request, token) === '/engine') {
      sockets.handleUpgrade(request, socket, head, join);
    } else {
      socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    }
  });

  const origin = `http://127.0.0.1:${await listen(server, '127.0.0.1', port)}`;
  return {
    url: `${origin}/${token}/`,
    oneTimeUrl: `${origin}/${ticket}`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      await files.close();
    },
  };
}
