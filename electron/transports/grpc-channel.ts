import { CallCredentials, ChannelCredentials, Client, connectivityState, experimental } from '@grpc/grpc-js';
import { MAX_EVENT_BYTES } from '../../shared/limits';
import { UserError } from '../../shared/user-error';
import type { ConnectionOptions } from './connection-options';
import { isLocalhost, LOOPBACK_ADDRESSES } from './localhost';
import {
  addressOf,
  authorityOf,
  completeRoute,
  KEEP_ALIVE_MILLISECONDS,
  limitConnecting,
  peerOf,
  routeTo,
  type Peer,
  type Route,
} from './route';

/** Tunnels and shakes hands as HTTP calls do. grpc-js would keep the certificate and the failure to itself. */
class RouteCredentials extends ChannelCredentials {
  peer: Peer = {};
  failure?: Error;

  constructor(readonly route: Route) {
    super();
  }

  _isSecure(): boolean {
    return this.route.target.protocol === 'https:';
  }

  _equals(other: ChannelCredentials): boolean {
    return other === this;
  }

  _createSecureConnector(): experimental.SecureConnector {
    return {
      connect: async (first) => {
        first.setKeepAlive(true, KEEP_ALIVE_MILLISECONDS);
        try {
          const socket = await completeRoute(first, this.route, 'h2').finally(limitConnecting(first));
          this.peer = peerOf(socket, this.route);
          this.failure = undefined;
          // Under TLS 1.3 a server refuses a client certificate only after the handshake.
          socket.once('error', (error) => (this.failure = error));
          return { socket, secure: this._isSecure() };
        } catch (error) {
          throw (this.failure = error as Error);
        }
      },
      waitForReady: () => Promise.resolve(),
      getCallCredentials: () => CallCredentials.createEmpty(),
      destroy: () => {},
    };
  }
}

/** Resolves the target `loopback:PORT`. */
class LoopbackResolver implements experimental.Resolver {
  private answered = false;

  constructor(
    private readonly target: experimental.GrpcUri,
    private readonly listener: experimental.ResolverListener,
  ) {}

  static getDefaultAuthority(target: experimental.GrpcUri): string {
    return `localhost:${target.path}`;
  }

  updateResolution(): void {
    if (this.answered) return;
    this.answered = true;
    // The last address to fail gives the error, and IPv6 may be switched off.
    const endpoints = LOOPBACK_ADDRESSES.toReversed().map(({ address }) => ({
      addresses: [{ host: address, port: Number(this.target.path) }],
    }));
    process.nextTick(() => this.listener(experimental.statusOrFromValue(endpoints), {}, null, ''));
  }

  destroy(): void {
    this.answered = false;
  }
}
experimental.registerResolver('loopback', LoopbackResolver);

const clients = new Map<string, Client>();
const credentialsOf = new WeakMap<Client, RouteCredentials>();

function createClient(route: Route): Client {
  const credentials = new RouteCredentials(route);
  const first = route.proxy ?? route.target;
  const target = isLocalhost(first.hostname) ? `loopback:${addressOf(first).port}` : `dns:${authorityOf(first)}`;
  const client = new Client(target, credentials, {
    'grpc.default_authority': route.target.host,
    'grpc.max_receive_message_length': MAX_EVENT_BYTES,
    'grpc.max_send_message_length': -1,
    'grpc.enable_retries': 0,
    'grpc.enable_http_proxy': 0,
    'grpc.enable_channelz': 0,
    'grpc.service_config_disable_resolution': 1,
    'grpc.use_local_subchannel_pool': 1,
    'grpc-node.flow_control_window': 4 * 2 ** 20,
  });
  credentialsOf.set(client, credentials);
  return client;
}

/** A shared client for the origin of `url`. Do not close it: an idle one does not keep the process alive. */
export async function grpcClientFor(url: string | URL, options: ConnectionOptions = {}): Promise<Client> {
  const route = await routeTo(url, options, 'grpc');
  const cached = clients.get(route.key);
  // A channel that failed would refuse calls until its backoff ends, although the agent may be up by now.
  if (cached && cached.getChannel().getConnectivityState(false) !== connectivityState.TRANSIENT_FAILURE) return cached;
  cached?.close();
  clients.set(route.key, createClient(route));
  return clients.get(route.key)!;
}

/** The remote address and TLS details of the client's latest connection. */
export function grpcPeerOf(client: Client): Peer {
  return credentialsOf.get(client)?.peer ?? {};
}

/** The TLS or proxy error, with its code, behind an UNAVAILABLE status. */
export function grpcFailureOf(client: Client): Error | undefined {
  const { failure, route } = credentialsOf.get(client)!;
  const unreached = client.getChannel().getConnectivityState(false) === connectivityState.TRANSIENT_FAILURE;
  if (failure || !route.proxy || !unreached || credentialsOf.get(client)!.peer.remoteAddress) return failure;
  return new UserError(`The proxy at ${route.proxy.host} cannot be reached.`, 'proxy');
}
