import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen } from '../../electron/system/listen';

export interface GatewayOptions {
  /** The card that it serves, from its own URL. */
  card(url: string): object;
  /** Where the card lies, without the well-known part. */
  prefix?: string;
  /** The upstream URL for a path. Without one, the answer is 404. */
  route(path: string): string | undefined;
}

/** A gateway with a card of its own. It holds each reply back until that has ended, as a buffering proxy does. */
export async function startGateway({ card, prefix = '', route }: GatewayOptions) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const { method, url: path = '' } = request;
    requests.push(`${method} ${path}`);
    if (path === `${prefix}/.well-known/agent-card.json`) return response.end(JSON.stringify(card(url)));
    const upstream = route(path);
    if (!upstream) return response.writeHead(404).end();
    const headers = Object.entries(request.headers).filter(([name]) => /^(?:content-type|a2a-|accept$)/.test(name));
    const body = method === 'POST' ? await buffer(request) : undefined;
    try {
      const reply = await fetch(upstream, { method, headers: headers as [string, string][], body });
      const text = await reply.text();
      response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') ?? '' }).end(text);
    } catch {
      response.writeHead(502).end('Bad Gateway');
    }
  });
  const url = `http://127.0.0.1:${await listen(server, '127.0.0.1', 0)}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}
