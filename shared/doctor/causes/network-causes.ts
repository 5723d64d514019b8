import { atCardOrigin } from '../../card/endpoint-url';
import { formatDuration } from '../../format';
import { httpUrl, isLoopbackHost, isPrivateHost, isWildcardHost } from '../../hosts';
import { BINDING_LABELS } from '../../protocol/wire';
import type { Causes } from '../diagnosis';
import type { Evidence } from '../evidence';
import { byPolling, claimOf, otherInterface, resendOver, retryAt } from '../remedies';
import { isCleartextPort, isUnreachable, mayWantTls, withOtherScheme } from '../symptoms';
import { mutualTlsGuess } from './certificate-diagnosis';

/** Proxies and load balancers commonly drop a connection after 30 or 60 idle seconds. */
const IDLE_MILLISECONDS = 25_000;

/** Whether the card's address leads somewhere else than where the card itself was found. */
function pointsAway({ home, target, call }: Evidence): boolean {
  return !!home && (call.binding === 'grpc' ? home.hostname !== target.hostname : home.host !== target.host);
}

/** The address with the path that the card gives it, which a gRPC call leaves out. */
function writtenUrl({ nearest, target }: Evidence): string {
  const written = httpUrl(nearest?.written);
  return written?.origin === target.origin ? written.href : target.origin;
}

function whyUnreachable({ target: { hostname }, home }: Evidence): [title: string, advice: string] {
  if (isWildcardHost(hostname)) {
    return ['The card gives a listen address', `${hostname} is what the server binds, and names no machine.`];
  }
  if (hostname === home!.hostname || (isLoopbackHost(hostname) && isLoopbackHost(home!.hostname))) {
    return ['The card gives another port', 'That is typical of a container whose port is published under another.'];
  }
  if (isLoopbackHost(hostname)) {
    return ['The card points at loopback', 'That is the agent itself only on its own machine.'];
  }
  return [
    "The card's address cannot be reached",
    isPrivateHost(hostname) ? `${hostname} means something only inside the agent's network.` : 'It may be out of date.',
  ];
}

/** The connection itself: where it goes, TLS, and what stands in between. */
export const NETWORK_CAUSES: Causes<Evidence> = {
  'advertised-address'(evidence) {
    const { failure, fromCard, home, target, call } = evidence;
    if (!isUnreachable(failure) || !fromCard || !pointsAway(evidence)) return undefined;
    const [title, why] = whyUnreachable(evidence);
    return {
      title,
      declared: claimOf(evidence),
      observed: `${target.host} cannot be reached, but the card came from ${home!.host}.`,
      advice: `${why} Give the agent its public URL for the card.`,
      remedies: [retryAt(evidence, atCardOrigin(target.href, call.binding, home!.href))],
    };
  },

  'own-address'(evidence) {
    const { failure, unknown, fromCard, nearest, target } = evidence;
    if (fromCard || !nearest?.endpoint.pointer || !(isUnreachable(failure) || unknown === 'address')) return undefined;
    if (nearest.endpoint.url.replace(/\/$/, '') === target.href.replace(/\/$/, '')) return undefined;
    return {
      title: "The call did not go to the card's address",
      declared: claimOf(evidence),
      observed: failure ? `${target.host} cannot be reached.` : `Nothing is served at ${target.pathname}.`,
      advice: 'A URL that was typed for this request, or saved as an override, replaced it.',
      remedies: [{ label: "Use the card's address", change: { url: '' }, overrides: nearest.written }],
    };
  },

  'interface-down'(evidence) {
    const { failure, fromCard, home, target, call } = evidence;
    if (!isUnreachable(failure) || !fromCard || !home || home.host === target.host) return undefined;
    return {
      title: `The ${BINDING_LABELS[call.binding]} port is closed`,
      declared: claimOf(evidence),
      observed: `${target.host} cannot be reached, but the card came from ${home.host}.`,
      advice: 'That server may not have been started, or its port may not be published.',
      remedies: otherInterface(evidence),
    };
  },

  'no-tls-there'(evidence) {
    const { failure, target } = evidence;
    if (!isCleartextPort(failure)) return undefined;
    return {
      title: 'This port has no TLS',
      declared: claimOf(evidence),
      observed: `${target.host} answered the TLS handshake in the clear.`,
      advice: 'The address may be meant for a proxy that ends TLS, and that this call did not pass.',
      remedies: [retryAt(evidence, withOtherScheme(target), 'Retry without TLS')],
    };
  },

  'tls-or-other-protocol'(evidence) {
    const { failure, error, target, home, call, interfaces } = evidence;
    const said = error?.httpStatus === 400 || error?.httpStatus === 426 ? evidence.bodyStart : '';
    const dropped = ['ConnectionLostError', 'NotHttpError', 'NotGrpcError'].includes(failure?.name ?? '');
    if (!dropped && !mayWantTls(said)) return undefined;
    const grpc = call.binding === 'grpc';
    const listed = interfaces.find(({ endpoint }) => new URL(endpoint.url).host === target.host)?.endpoint.binding;
    // Whatever served the card speaks HTTP, under the scheme that the card came by.
    const servedCard = home?.origin === target.origin;
    const crashed = failure?.name === 'ConnectionLostError' && (servedCard || target.protocol === 'https:');
    if (!grpc && crashed) return undefined;
    const tls =
      target.protocol === 'http:' && !servedCard ? [retryAt(evidence, withOtherScheme(target), 'Retry with TLS')] : [];
    const declared = claimOf(evidence);
    if (tls[0] && (said || home?.host === target.host)) {
      return {
        title: 'This port needs TLS',
        declared,
        observed: `${target.host} refused a request in the clear.`,
        advice: 'An agent behind a proxy that ends TLS often writes http:// into its card.',
        remedies: tls,
      };
    }
    const other = grpc
      ? resendOver(evidence, 'jsonrpc', writtenUrl(evidence))
      : resendOver(evidence, 'grpc', target.origin);
    const inCard = listed === call.binding ? otherInterface(evidence) : otherInterface(evidence, call.binding);
    const certain =
      servedCard || failure?.name === 'NotHttpError' || /HTTP status|Protocol error/.test(failure?.message ?? '');
    const binding = grpc && inCard[0] ? inCard : [other];
    return {
      title: `This port does not speak ${grpc ? 'gRPC' : 'HTTP'}${certain || !tls[0] ? '' : ' in the clear'}`,
      declared,
      observed: `${target.host} accepted the connection, but did not answer in ${grpc ? 'gRPC' : 'HTTP/1.1'}.`,
      advice: `It may be ${grpc ? "the agent's HTTP port" : 'a gRPC port'}${tls[0] ? ', or need TLS' : ''}.`,
      remedies: certain ? [...binding, ...tls] : [...tls, ...binding],
      look: 'grid',
    };
  },

  'mutual-tls'({ failure, home, target }) {
    // A server that gave the card has already let this client in.
    return home?.origin === target.origin ? undefined : mutualTlsGuess(failure?.message ?? '');
  },

  gateway(evidence) {
    const { error, exchange, home } = evidence;
    const status = exchange.response?.status;
    if ((status !== 502 && status !== 504) || error?.name !== 'HttpError') return undefined;
    const waited = formatDuration((exchange.timing.head ?? 0) - exchange.timing.start);
    return {
      title: status === 504 ? 'A gateway gave up waiting' : 'A gateway cannot reach the agent',
      declared: claimOf(evidence),
      observed: `HTTP ${status} after ${waited}, with no A2A error in it.`,
      advice:
        status === 504
          ? "The task may still be running. Raise the gateway's timeout, or do not hold a request open."
          : `Check that the agent is up, and the gateway's upstream address${home ? ' for this path' : ''}.`,
      remedies: status === 504 ? byPolling(evidence) : [],
    };
  },

  'idle-timeout'({ exchange: { problem, streaming, task, timing, lastActivityAt, failure } }) {
    const silence = timing.end! - lastActivityAt;
    const dropped = problem?.kind === 'closed-early' || failure?.name === 'ConnectionLostError';
    if (!problem || !dropped || !streaming || !task || silence < IDLE_MILLISECONDS) return undefined;
    return {
      title: 'A proxy may have closed the idle stream',
      observed: `The stream ended after ${formatDuration(silence)} without an event or a heartbeat.`,
      advice: "Have the agent send heartbeats more often than that, or raise the proxy's idle timeout.",
      remedies: [],
    };
  },

  buffering(evidence) {
    const buffered = evidence.finding('stream/buffered');
    if (!buffered || evidence.failed) return undefined;
    return {
      title: 'A proxy seems to buffer the stream',
      declared: 'Streaming, so each event should arrive when it is made.',
      observed: buffered.message,
      advice: 'Turn off response buffering and compression for this route, or have the agent flush each event.',
      remedies: byPolling(evidence),
    };
  },
};
