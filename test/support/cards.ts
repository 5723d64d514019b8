import { createServer, type IncomingHttpHeaders } from 'node:http';
import { exportJWK, FlattenedSign, generateKeyPair, type JWK } from 'jose';
import { listen } from '../../electron/system/listen';
import { signedForms } from '../../shared/card/signature/signed-forms';

const COMMON = {
  name: 'Tide Clock',
  description: 'Tells the tides of a small harbour.',
  version: '2.1.0',
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'tides', name: 'Tides', description: 'Gives high and low water.', tags: ['sea'] }],
};

export const SKILL = COMMON.skills[0]!;

export function rpcAt(url: string, changes: object = {}) {
  return { supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0', ...changes }] };
}

/** A faultless 1.0 card. A change of `undefined` leaves a member out. */
export function card10(changes: object = {}): Record<string, any> {
  return JSON.parse(JSON.stringify({ ...COMMON, ...rpcAt('https://tides.example/a2a'), ...changes }));
}

export function card03(changes: object = {}): Record<string, any> {
  const address = { url: 'https://tides.example/a2a', preferredTransport: 'JSONRPC', protocolVersion: '0.3.0' };
  return card10({ supportedInterfaces: undefined, ...address, ...changes });
}

export async function createSigner(alg = 'ES256', kid = 'harbour-1') {
  const { publicKey, privateKey } = await generateKeyPair(alg, { extractable: true });
  const key = { ...(await exportJWK(publicKey)), kid } as JWK & { kty: string };
  return {
    key,
    privateKey,
    /** Adds a signature, by default over the specification's form. */
    async sign(
      card: Record<string, any>,
      header: object = {},
      payload = signedForms(JSON.stringify(card))[0]!.payload,
    ): Promise<Record<string, any>> {
      const jws = await new FlattenedSign(Buffer.from(payload))
        .setProtectedHeader({ alg, kid, typ: 'JOSE', ...header })
        .sign(privateKey);
      return {
        ...card,
        signatures: [...(card.signatures ?? []), { protected: jws.protected, signature: jws.signature }],
      };
    },
  };
}

export interface Page {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** Serves whatever `pages` holds at the time, by path, and answers 404 elsewhere. */
export async function startSite(host = '127.0.0.1') {
  const pages: Record<string, Page | ((headers: IncomingHttpHeaders, url: string) => Page)> = {};
  const requests: { url: string; headers: IncomingHttpHeaders }[] = [];
  const server = createServer(({ url = '', headers: asked }, response) => {
    requests.push({ url, headers: asked });
    const page = pages[url.split('?')[0]!] ?? { status: 404 };
    const { status = 200, headers = {}, body = '' } = typeof page === 'function' ? page(asked, url) : page;
    const unchanged = headers.etag !== undefined && asked['if-none-match'] === headers.etag;
    response.writeHead(unchanged ? 304 : status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  const port = await listen(server, host, 0);
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return { url, port, pages, requests, close: () => server.close().closeAllConnections() };
}
