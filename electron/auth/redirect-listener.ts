import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { UserError } from '../../shared/user-error';

const PATH = '/callback';

export interface RedirectListener {
  uri: string;
  /** The URL that the browser was sent back to. */
  arrival: Promise<URL>;
  close(): void;
}

function page(sentence: string): string {
  return `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark"><title>A2A Lens</title><body style="font: 16px system-ui; text-align: center; margin-top: 30vh"><p>${sentence}</p>`;
}

/** Waits on loopback for the browser to come back with `state` (RFC 8252, section 7.3). */
export async function listenForRedirect(state: string, port: number, signal: AbortSignal): Promise<RedirectListener> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`Port ${port} cannot take the redirect (${error.code}). Choose another.`, 'usage');
  });
  const uri = `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`;
  server.on('request', (request, response) => {
    const url = new URL(uri);
    url.search = request.url?.startsWith(`${PATH}?`) ? request.url.slice(PATH.length) : '';
    // Any web page can call a loopback port, so a request without the state must not end the wait.
    const awaited = url.searchParams.get('state') === state;
    response.writeHead(awaited ? 200 : 404, {
      'content-type': 'text/html',
      'cache-control': 'no-store',
      connection: 'close',
    });
    response.end(
      page(awaited ? 'You can close this tab and return to A2A Lens.' : 'A2A Lens is not waiting for this sign-in.'),
    );
    if (awaited) server.emit('arrival', url);
  });
  return {
    uri,
    arrival: once(server, 'arrival', { signal }).then(([url]) => url as URL),
    close: () => void server.close(),
  };
}
