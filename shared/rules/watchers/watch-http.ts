import { checkExtendedServing } from '../../card/checks/check-serving';
import type { Exchange } from '../../fold/exchange';
import { httpUrl, isLoopbackHost } from '../../hosts';
import { OPERATION_INFO } from '../../protocol/operations';
import { essenceOf, headerValue } from '../../protocol/wire';
import type { WatcherFactory } from '../watcher';

const REFUSAL =
  /^(?:unauthori[sz]ed|unauthenticated|not authenticated|authentication (?:is )?required|missing (?:bearer token|credentials|authorization))\b/i;

/** What the layer below the payload says: TLS, status and headers. */
export const watchHttp: WatcherFactory = (report) => {
  function checkTls({ call, request, response }: Exchange): void {
    const { tls, headers } = response!;
    if (!tls || isLoopbackHost(httpUrl(request.url)?.hostname ?? '')) return;
    if (tls.problem)
      report('transport/bad-certificate', `The certificate does not validate (${tls.problem}), and checking is off.`);
    if (tls.protocol < 'TLSv1.3') report('transport/old-tls', `The connection uses ${tls.protocol}.`);
    if (call?.version === '1.0' && call.binding !== 'grpc' && !headerValue(headers, 'strict-transport-security')) {
      report('transport/no-hsts', 'The reply has no Strict-Transport-Security header.');
    }
  }

  /** Judged on the first thing read, since a page that is no A2A reply at all has a better finding. */
  function checkMediaType({ call, response, streaming }: Exchange, isError: boolean): void {
    const { binding, version, operation } = call!;
    const type = essenceOf(headerValue(response!.headers, 'content-type'));
    const sent = `is sent ${type ? `as ${type}` : 'without a Content-Type'}`;
    if (streaming || (operation && OPERATION_INFO[operation].streaming && !isError)) {
      const subject = streaming ? 'The stream' : 'The reply to a streaming call is one JSON body, and';
      if (type !== 'text/event-stream') report('stream/content-type', `${subject} ${sent}, not as text/event-stream.`);
      else if (!streaming) report('stream/content-type', 'The reply is marked as a stream, but is one JSON body.');
    } else if (binding === 'jsonrpc') {
      if (type !== 'application/json') report('jsonrpc/content-type', `The reply ${sent}, not as application/json.`);
    } else if (version === '0.3') {
      if (type !== 'application/json')
        report('rest/content-type-legacy', `The reply ${sent}, not as application/json.`);
    } else if (type !== 'application/json' && type !== 'application/a2a+json') {
      report('rest/not-json', `The reply ${sent}, which is not a JSON media type.`);
    } else if (type !== 'application/a2a+json')
      report('rest/content-type', `The reply ${sent}, not as application/a2a+json.`);
  }

  return {
    response(exchange) {
      const { call, response } = exchange;
      if (!call || !response) return;
      checkTls(exchange);
      if (call.operation === 'GetExtendedAgentCard' && exchange.succeeded && httpUrl(exchange.request.url)) {
        checkExtendedServing({ ...call, url: exchange.request.url }, response.headers, report);
      }
      if (response.status === 401 && !headerValue(response.headers, 'www-authenticate')) {
        report('auth/no-challenge', 'The 401 has no WWW-Authenticate header to say how to sign in.');
      }
    },

    reply(exchange, { error, problem }) {
      const { call, response, replies, bodySize } = exchange;
      if (!call || !response || replies > 0) return;
      if (call.binding !== 'grpc' && exchange.succeeded && bodySize > 0 && (!problem || exchange.streaming)) {
        checkMediaType(exchange, error !== undefined);
      }
      // 1.0 lets JSON-RPC refuse with an error code of its own, under HTTP 200.
      const ownCode = call.binding === 'jsonrpc' && call.version === '1.0' && exchange.succeeded;
      if (
        error &&
        !ownCode &&
        REFUSAL.test(error.message) &&
        !/^(?:Unauthenticated|PermissionDenied)Error$/.test(error.name)
      ) {
        const status = error.grpcStatus ?? `HTTP ${response.status}`;
        report('auth/wrong-status', `What reads as a refusal of credentials comes with ${status}.`);
      }
    },
  };
};
