import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Dispatcher } from 'undici';
// The package's index also loads fetch, WebSocket and caches, which nearly triples the time to start.
import Pool from 'undici/lib/dispatcher/pool.js';
import { MAX_HEADER_BYTES } from '../../shared/limits';
import { messageOf, UserError } from '../../shared/user-error';
import type { ConnectionOptions } from './connection-options';
import { isLocalhost, lookup } from './localhost';
import {
  addressOf,
  completeRoute,
  KEEP_ALIVE_MILLISECONDS,
  limitConnecting,
  peerOf,
  proxyHeaders,
  proxyRefusal,
  routeTo,
  type Peer,
  type Route,
} from './route';

/** Only `dispatch` is there, with headers as a flat list of names and values. */
export type Sender = Pick<Dispatcher, 'dispatch'>;

// A stream may be silent for as long as its task takes.
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

const dispatchers = new Map<string, Sender>();
const peers = new WeakMap<Sender, Peer>();

export async function openSocket(route: Route, protocol: 'http/1.1' | 'h2' = 'http/1.1'): Promise<Socket> {
  const { proxy, target } = route;
  const socket = connect({
    ...addressOf(proxy ?? target),
    autoSelectFamily: true,
    // Node abandons each address but the last after 250 ms, which is less than a round trip to a distant agent.
    autoSelectFamilyAttemptTimeout: isLocalhost((proxy ?? target).hostname) ? 250 : 2000,
    lookup,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: KEEP_ALIVE_MILLISECONDS,
  });
  const inTime = limitConnecting(socket);
  try {
    await once(socket, 'connect').catch((error: NodeJS.ErrnoException) => {
      throw proxy
        ? new UserError(`The proxy at ${proxy.host} cannot be reached (${error.code ?? messageOf(error)}).`, 'proxy')
        : error;
    });
    return await completeRoute(socket, route, protocol);
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    inTime();
  }
}

/** Asks a proxy for the whole URL. Its demand for a password must not be taken for the agent's answer. */
function forwarding(pool: Sender, proxy: URL, target: URL): Sender {
  return {
    dispatch(options, handler) {
      const given = options.headers as string[];
      const host = given.some((text, at) => at % 2 === 0 && /^host$/i.test(text)) ? [] : ['host', target.host];
      const headers = [...host, ...given, ...Object.entries(proxyHeaders(proxy)).flat()];
      return pool.dispatch(
        { ...options, path: target.origin + options.path, headers },
        {
          ...handler,
          onResponseStart: (controller, status, ...rest) =>
            status === 407
              ? controller.abort(proxyRefusal(proxy, target, status))
              : handler.onResponseStart?.(controller, status, ...rest),
        },
      );
    },
  };
}

function createDispatcher(route: Route): Sender {
  const pool = new Pool(route.target, {
    ...PATIENT,
    maxHeaderSize: MAX_HEADER_BYTES,
    connect: (_, done) =>
      void openSocket(route).then(
        (socket) => {
          peers.set(sender, peerOf(socket, route));
          done(null, socket);
        },
        (error: Error) => done(error, null),
      ),
  });
  const sender: Sender = route.proxy && !route.tunnels ? forwarding(pool, route.proxy, route.target) : pool;
  return sender;
}

/** A dispatcher for the origin of `url`. Ask again for each hop of a redirect. */
export async function dispatcherFor(url: string | URL, options: ConnectionOptions = {}): Promise<Sender> {
  const route = await routeTo(url, options, 'http');
  return dispatchers.getOrInsertComputed(route.key, () => createDispatcher(route));
}

/** The remote address and TLS details of the dispatcher's latest connection. */
export function tlsDetailsOf(dispatcher: Sender): Peer {
  return peers.get(dispatcher) ?? {};
}
