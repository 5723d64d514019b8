import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import type { TLSSocket } from 'node:tls';
import type { ResponseHead, TlsDetails } from '../../shared/recording/frame';
import { UserError } from '../../shared/user-error';
import type { ConnectionOptions, TlsOptions } from './connection-options';

const CONNECT_SECONDS = 15;
/** TCP probes keep a NAT or a firewall from forgetting a stream that is silent while its task runs. */
export const KEEP_ALIVE_MILLISECONDS = 60_000;

export type Peer = Pick<ResponseHead, 'remoteAddress' | 'tls'>;

/** The way to one origin. Two routes with the same key can share connections. */
export interface Route {
  key: string;
  target: URL;
  proxy?: URL;
  tunnels: boolean;
  tls: TlsOptions;
}

export async function routeTo(url: string | URL, options: ConnectionOptions, binding: 'http' | 'grpc'): Promise<Route> {
  const target = new URL(new URL(url).origin);
  const { ca, insecure } = options.tls ?? {};
  const identified = (options.identityOrigin ?? target.origin) === target.origin;
  const tls = identified ? (options.tls ?? {}) : { ca, insecure };
  const proxy = await options.proxyFor?.(target, binding);
  // Proxies commonly allow tunnels to port 443 only, so plain HTTP is handed to them as it is.
  const tunnels = binding === 'grpc' || target.protocol === 'https:';
  return {
    key: JSON.stringify([target.origin, proxy, tls]),
    target,
    proxy: proxy ? new URL(proxy) : undefined,
    tunnels,
    tls,
  };
}

export function addressOf(url: URL): { host: string; port: number } {
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80),
  };
}

export function authorityOf(url: URL): string {
  return `${url.hostname}:${addressOf(url).port}`;
}

export function proxyHeaders({ username, password }: URL): Record<string, string> {
  const pair = Buffer.from(unescape(`${username}:${password}`));
  return username ? { 'proxy-authorization': `Basic ${pair.toString('base64')}` } : {};
}

async function startTls(socket: Socket, url: URL, options: TlsOptions, protocol: string): Promise<TLSSocket> {
  const [{ connect }, { secureContextOf }] = await Promise.all([import('node:tls'), import('./secure-context')]);
  const { host } = addressOf(url);
  const secured = connect({
    socket,
    host,
    servername: isIP(host) ? undefined : host,
    secureContext: secureContextOf(options),
    rejectUnauthorized: !options.insecure,
    ALPNProtocols: [protocol],
  });
  await once(secured, 'secureConnect');
  return secured;
}

export function proxyRefusal(proxy: URL, target: URL, status: number): UserError {
  const reason = status === 407 ? 'wants a valid user name and password' : `did not connect to ${authorityOf(target)}`;
  return new UserError(`The proxy at ${proxy.host} ${reason} (HTTP ${status}).`, 'proxy');
}

async function tunnel(socket: Socket, proxy: URL, target: URL): Promise<void> {
  const { request } = await import('node:http');
  const path = authorityOf(target);
  const headers = { host: path, connection: 'keep-alive', ...proxyHeaders(proxy) };
  const [{ statusCode }, , early] = await once(
    request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end(),
    'connect',
  );
  if (statusCode !== 200) throw proxyRefusal(proxy, target, statusCode);
  // An HTTP/2 server speaks first.
  if (early.length > 0) socket.unshift(early);
}

async function negotiate(
  first: Socket,
  { target, proxy, tunnels, tls }: Route,
  protocol: 'http/1.1' | 'h2',
): Promise<Socket> {
  let socket = first;
  if (proxy?.protocol === 'https:') socket = await startTls(socket, proxy, { ca: tls.ca }, 'http/1.1');
  if (proxy && tunnels) await tunnel(socket, proxy, target);
  return target.protocol === 'https:' ? startTls(socket, target, tls, protocol) : socket;
}

/** Gives up on a socket that is not ready in time. Returns the way to call that off. */
export function limitConnecting(socket: Socket): () => void {
  const late = Object.assign(new Error(`No connection within ${CONNECT_SECONDS} s`), { code: 'ETIMEDOUT' });
  const timer = setTimeout(() => socket.destroy(late), CONNECT_SECONDS * 1000).unref();
  return () => clearTimeout(timer);
}

/** Takes a socket that is connected to the route's first hop through the proxy's tunnel and the TLS handshake. */
export function completeRoute(first: Socket, route: Route, protocol: 'http/1.1' | 'h2'): Promise<Socket> {
  return new Promise((resolve, reject) => {
    // The peer can hang up between two steps, while neither is listening.
    first.on('error', reject);
    first.once('close', () => reject(Object.assign(new Error('The connection was closed'), { code: 'ECONNRESET' })));
    negotiate(first, route, protocol).then(resolve, reject);
  });
}

function tlsDetails(socket: TLSSocket): TlsDetails {
  const certificate = socket.getPeerCertificate();
  const nameOf = (name: object = {}): string =>
    Object.entries(name)
      .map(([field, value]) => `${field}=${value}`)
      .join(', ');
  return {
    protocol: socket.getProtocol() ?? '',
    cipher: socket.getCipher().name,
    subject: nameOf(certificate.subject),
    issuer: nameOf(certificate.issuer),
    altNames: certificate.subjectaltname ?? '',
    validFrom: certificate.valid_from,
    validTo: certificate.valid_to,
    fingerprint: certificate.fingerprint256,
    ...(!socket.authorized && { problem: String(socket.authorizationError) }),
  };
}

export function peerOf(socket: Socket, { proxy }: Route): Peer {
  const address = `${socket.remoteFamily === 'IPv6' ? `[${socket.remoteAddress}]` : socket.remoteAddress}:${socket.remotePort}`;
  return {
    remoteAddress: proxy ? `${address} (proxy)` : address,
    ...('encrypted' in socket && { tls: tlsDetails(socket as TLSSocket) }),
  };
}
