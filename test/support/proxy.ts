import { once } from 'node:events';
import { createServer, request as forward, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

export const PROXY_PASSWORD = 'heron@Causeway-5528';

export interface Proxy {
  /** With the user name and password that it wants. */
  url: string;
  /** `METHOD host:port` of each request that it let through. */
  passed: string[];
  close(): void;
}

/** A forward proxy that leads only to ports of 127.0.0.1, whatever host is named. */
export async function startProxy(tls?: { key: Buffer; cert: Buffer }): Promise<Proxy> {
  const expected = `Basic ${btoa(`scout:${PROXY_PASSWORD}`)}`;
  const passed: string[] = [];
  const server: Server = tls ? createSecureServer(tls) : createServer();
  server.on('request', (request, response) => {
    if (request.headers['proxy-authorization'] !== expected) return void response.writeHead(407).end();
    const { host, port, pathname, search } = new URL(request.url!);
    passed.push(`${request.method} ${host}`);
    const { method, headers } = request;
    const onward = forward({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
  });
  server.on('connect', (request, socket) => {
    if (request.headers['proxy-authorization'] !== expected) return void socket.end('HTTP/1.1 407 Who is it\r\n\r\n');
    passed.push(`CONNECT ${request.url}`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(request.url!.split(':').at(-1)), '127.0.0.1'), socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `${tls ? 'https' : 'http'}://scout:${encodeURIComponent(PROXY_PASSWORD)}@127.0.0.1:${(server.address() as AddressInfo).port}`,
    passed,
    close: () => server.close().closeAllConnections(),
  };
}
