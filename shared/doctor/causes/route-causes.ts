import { atCardOrigin } from '../../card/endpoint-url';
import { REST_OPERATION } from '../../card/endpoint-warning';
import { describeHtml } from '../../protocol/json-body';
import { interfaceLabel } from '../../protocol/wire';
import type { Causes } from '../diagnosis';
import type { Evidence } from '../evidence';
import { claimOf, otherVersion, resendAs, resendOver, retryAt, withoutStreaming } from '../remedies';

const REPEATED_SEGMENTS = /((?:\/[^/]+){1,4})\1(?=\/|$)/;

function answerOf({ exchange: { request, response } }: Evidence): string {
  return `${request.method} ${new URL(request.url).pathname} was answered with HTTP ${response?.status}.`;
}

function withPath({ target }: Evidence, path: string): string {
  return `${target.origin}${path || '/'}${target.search}`;
}

/** The path under which the card was found, without a closing slash. */
function prefixOf({ home }: Evidence): string {
  return home?.pathname.replace(/\/$/, '') ?? '';
}

/** The server is there, but the request did not get to the agent. */
export const ROUTE_CAUSES: Causes<Evidence> = {
  'operation-in-url'(evidence) {
    const { failed, failure, target, call, exchange } = evidence;
    const suffix = REST_OPERATION.exec(target.pathname)?.[0];
    if (!failed || failure || !suffix || exchange.task || evidence.error?.name === 'TaskNotFoundError')
      return undefined;
    const base = withPath(evidence, target.pathname.slice(0, -suffix.length));
    const rest = resendOver(evidence, 'rest', base, suffix.startsWith('/v1') ? '0.3' : '1.0');
    return {
      title: 'The address is that of one operation',
      declared: claimOf(evidence),
      observed: answerOf(evidence),
      advice: `${suffix} is a route of HTTP+JSON. The card must give the address that all operations share.`,
      remedies: [retryAt(evidence, base), ...(call.binding === 'jsonrpc' ? [rest] : [])],
    };
  },

  'other-binding'(evidence) {
    const { failed, call, target, bodyStart, error } = evidence;
    const refusedEnvelope = error?.code === -32600 || error?.code === -32700 || error?.code === -32601;
    if (!failed || call.binding !== 'rest' || !refusedEnvelope || !/"jsonrpc"\s*:/.test(bodyStart)) return undefined;
    return {
      title: 'This address speaks JSON-RPC',
      declared: claimOf(evidence),
      observed: `An HTTP+JSON request was refused in a JSON-RPC envelope (${error.code}).`,
      advice: 'The binding in the card is not the one that is mounted there.',
      remedies: [resendOver(evidence, 'jsonrpc', target.href)],
      look: 'grid',
    };
  },

  'glued-path'(evidence) {
    const { unknown, fromCard, target, home } = evidence;
    const [prefix, path] = [prefixOf(evidence), target.pathname];
    if (unknown !== 'address' || !fromCard) return undefined;
    const repeated = REPEATED_SEGMENTS.test(path);
    const extra =
      prefix && home?.host === target.host && path.startsWith(`${prefix}/`) ? path.slice(prefix.length) : '';
    // One more segment is how agents usually mount a binding.
    if (!repeated && !/^\/[^/]+\/[^/]/.test(extra)) return undefined;
    const slash = evidence.nearest!.written.endsWith('/') ? '/' : '';
    return {
      title: 'Two paths seem to be glued together',
      declared: claimOf(evidence),
      observed: `${answerOf(evidence)}${prefix ? ` The card was found under ${prefix}.` : ''}`,
      advice: "A gateway that rewrites the card may have added the agent's own path to its route.",
      remedies: [
        retryAt(evidence, withPath(evidence, repeated ? path.replace(REPEATED_SEGMENTS, '$1') : prefix + slash)),
      ],
      look: 'card-diff',
    };
  },

  'missing-prefix'(evidence) {
    const { unknown, fromCard, target, home } = evidence;
    const prefix = prefixOf(evidence);
    if (unknown !== 'address' || !fromCard || !prefix || `${target.pathname}/`.startsWith(`${prefix}/`))
      return undefined;
    return {
      title: "The address lacks the gateway's prefix",
      declared: claimOf(evidence),
      observed: `${answerOf(evidence)} The card was found under ${prefix}.`,
      advice: 'The agent does not know the path that it is mounted under, and nothing rewrites its card.',
      remedies: [retryAt(evidence, `${home!.origin}${prefix}${target.pathname}${target.search}`)],
      look: 'card-diff',
    };
  },

  'wrong-route'(evidence) {
    const { unknown, failed, call, target, home, exchange, bodyStart } = evidence;
    const isPage = failed && exchange.succeeded && describeHtml(bodyStart) !== undefined;
    if ((unknown !== 'address' && !isPage) || call.binding === 'grpc') return undefined;
    const rest = call.binding === 'rest';
    // A missing route of HTTP+JSON says little about the address, unless it is the one for messages.
    if (rest && !call.params.message) return undefined;
    const path = target.pathname.replace(/\/$/, '');
    const slash = evidence.nearest?.written.endsWith('/') ? '/' : '';
    const places = [
      home && home.host !== target.host && atCardOrigin(target.href, call.binding, home.href),
      home && path !== prefixOf(evidence) && home.origin + (prefixOf(evidence) + slash || '/'),
    ];
    const other = rest ? 'jsonrpc' : 'rest';
    const moved = places.flatMap((url) => (url ? retryAt(evidence, url) : [])).slice(0, 1);
    return {
      title: `${interfaceLabel(call)} is not served at this address`,
      declared: claimOf(evidence),
      observed: isPage ? `The reply is ${describeHtml(bodyStart)}.` : answerOf(evidence),
      advice: rest
        ? 'The path, binding or version may be wrong: routes start with /v1 in 0.3, and not in 1.0.'
        : 'The path may be wrong, or it may be the base of HTTP+JSON routes.',
      remedies: [
        ...(rest ? resendAs(evidence, otherVersion(evidence)) : []),
        ...moved,
        resendOver(evidence, other, target.href),
        ...(rest ? withoutStreaming(evidence) : []),
      ],
      look: prefixOf(evidence) ? 'card-diff' : 'grid',
    };
  },
};
