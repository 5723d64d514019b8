import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { Pool, ProxyAgent, type Dispatcher } from 'undici';
import { messageOf, UserError } from '../../shared/user-error';
import type { ConnectionOptions } from './connection-options';
import { addressOf, completeRoute, peerOf, routeTo, type Peer, type Route } from './route';

const CONNECT_SECONDS = 15;
// A stream may be silent for as long as its task takes.
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

const dispatchers = new Map<string, Dispatcher>();
const peers = new WeakMap<Dispatcher, Peer>();

async function openSocket(route: Route): Promise<Socket> {
  const { proxy, target } = route;
  const socket = connect({
    ...addressOf(proxy ?? target),
    autoSelectFamily: true,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
  });
  const late = (): Error =>
    Object.assign(new Error(`No connection within ${CONNECT_SECONDS} s`), { code: 'ETIMEDOUT' });
  const timer = setTimeout(() => socket.destroy(late()), CONNECT_SECONDS * 1000).unref();
  try {
    await once(socket, 'connect').catch((error: NodeJS.ErrnoException) => {
      throw proxy
        ? new UserError(`The proxy at ${proxy.host} cannot be reached (${error.code ?? messageOf(error)}).`, 'proxy')
        : error;
    });
    return await completeRoute(socket, route, 'http/1.1');
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function createDispatcher(route: Route): Dispatcher {
  // Proxies commonly allow tunnels to port 443 only, so plain HTTP is handed to them as it is.
  if (route.proxy?.protocol === 'http:' && route.target.protocol === 'http:') {
    const agent = new ProxyAgent({ uri: route.proxy.href, proxyTunnel: false, ...PATIENT });
    peers.set(agent, { remoteAddress: `${route.proxy.host} (proxy)` });
    return agent;
  }
  const pool = new Pool(route.target, {
    ...PATIENT,
    connect: (_, done) =>
      void openSocket(route).then(
        (socket) => {
          peers.set(pool, peerOf(socket, route));
          done(null, socket);
        },
        (error: Error) => done(error, null),
      ),
  });
  return pool;
}

/** A dispatcher for the origin of `url`. Ask again for each hop of a redirect. */
export async function dispatcherFor(url: string | URL, options: ConnectionOptions = {}): Promise<Dispatcher> {
  const route = await routeTo(url, options, 'http');
  if (!dispatchers.has(route.key)) dispatchers.set(route.key, createDispatcher(route));
  return dispatchers.get(route.key)!;
}

/** The remote address and TLS details of the dispatcher's latest connection. */
export function tlsDetailsOf(dispatcher: Dispatcher): Peer {
  return peers.get(dispatcher) ?? {};
}
