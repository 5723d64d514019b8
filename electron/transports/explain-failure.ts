import { formatBytes } from '../../shared/format';
import { MAX_EVENT_BYTES, MAX_HEADER_BYTES } from '../../shared/limits';
import type { TransportFailure } from '../../shared/recording/frame';
import { messageOf, UserError } from '../../shared/user-error';

interface Place {
  /** With its port. */
  host: string;
  hostname: string;
  secure: boolean;
  answered: boolean;
  /** The library's own words. */
  detail: string;
}

export const EVENT_TOO_LARGE = `The agent sent more than ${formatBytes(MAX_EVENT_BYTES)} in one event, which is the limit.`;

/** Matched in order against an error's codes and messages, since grpc-js passes on only the text. */
const CAUSES: [pattern: RegExp, name: string, sentence: (place: Place) => string][] = [
  [
    /ECONNREFUSED/,
    'ConnectionRefusedError',
    ({ host }) =>
      `The connection to ${host} was refused: nothing is listening there. Check that the server is running, and on that port.`,
  ],
  [
    /ENOTFOUND|EAI_AGAIN|EAI_FAIL|Name resolution failed|parse DNS/,
    'DnsError',
    ({ hostname }) => `The name ${hostname} could not be found in DNS. Check its spelling, and your network or VPN.`,
  ],
  [/EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL/, 'UnreachableError', ({ host }) => `There is no network route to ${host}.`],
  [
    /ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT/,
    'TimeoutError',
    ({ host, answered }) =>
      answered
        ? `The connection to ${host} timed out in the middle of the reply.`
        : `${host} did not accept the connection in time. A firewall may be dropping it.`,
  ],
  [/CERT_HAS_EXPIRED|certificate has expired/, 'TlsError', ({ host }) => `The TLS certificate of ${host} has expired.`],
  [
    /CERT_NOT_YET_VALID|certificate is not yet valid/,
    'TlsError',
    ({ host }) => `The TLS certificate of ${host} is not valid yet. Check both clocks.`,
  ],
  [
    /ALTNAME_INVALID|does not match certificate/,
    'TlsError',
    ({ hostname, detail }) => `The TLS certificate is not for ${hostname}. ${detail}.`,
  ],
  [
    /SELF_SIGNED|self[- ]signed/,
    'TlsError',
    ({ host }) =>
      `The TLS certificate of ${host} is self-signed, or signed by a private CA. Give that CA for this agent.`,
  ],
  [
    /UNABLE_TO_(?:VERIFY|GET)|unable to (?:verify|get)/,
    'TlsError',
    ({ host }) =>
      `The TLS certificate of ${host} is signed by an unknown CA, or its chain is incomplete. Give that CA for this agent.`,
  ],
  [
    /alert.certificate.required/i,
    'TlsError',
    ({ host }) => `${host} requires a client certificate (mutual TLS), and none was given.`,
  ],
  [
    /alert.certificate.expired/i,
    'TlsError',
    ({ host }) => `${host} refused the client certificate because it has expired.`,
  ],
  [
    /alert.(?:unknown.ca|bad.certificate|certificate.unknown)/i,
    'TlsError',
    ({ host }) => `${host} refused the client certificate.`,
  ],
  [
    /alert.handshake.failure/i,
    'TlsError',
    ({ host }) => `${host} refused the TLS handshake. It may require a client certificate, or other ciphers.`,
  ],
  [
    /wrong.version.number|packet.length.too.long/i,
    'TlsError',
    ({ host }) => `${host} does not speak TLS. Try http:// in place of https://.`,
  ],
  [
    /ERR_SSL|ERR_TLS|SSL routines|before secure TLS connection/,
    'TlsError',
    ({ host, detail }) => `The TLS handshake with ${host} failed: ${detail}.`,
  ],
  [
    /Received HTTP status code|Protocol error|Failed to connect/,
    'NotGrpcError',
    ({ host, detail }) =>
      `${host} did not answer as a gRPC server (${detail}). Check the port, and whether it needs TLS.`,
  ],
  [
    /HPE_|HTTPParserError|does not match the HTTP\/1.1 protocol/,
    'NotHttpError',
    ({ host, secure, answered }) =>
      answered
        ? `The reply from ${host} broke off or is not valid HTTP.`
        : `${host} did not answer in HTTP/1.1. It may be a gRPC port${secure ? '' : ', or need https://'}.`,
  ],
  [
    /UND_ERR_HEADERS_OVERFLOW/,
    'LimitError',
    ({ host }) => `The response headers from ${host} are larger than the limit of ${formatBytes(MAX_HEADER_BYTES)}.`,
  ],
  [/Received message (?:larger|that decompresses)/, 'LimitError', () => EVENT_TOO_LARGE],
  [
    /UND_ERR_SOCKET bad response/,
    'NotHttpError',
    ({ host }) => `${host} sent "100 Continue" unasked, which A2A Lens and Node's fetch cannot read past.`,
  ],
  [
    /Call ended without gRPC status/,
    'ConnectionLostError',
    ({ host }) => `${host} ended the call without a grpc-status. A proxy on the way may be dropping trailers.`,
  ],
  [
    /UND_ERR_(?:INVALID_ARG|NOT_SUPPORTED|REQ_CONTENT)|ERR_INVALID_URL|illegal characters/,
    'InvalidRequestError',
    ({ detail }) => `The request cannot be sent: ${detail}.`,
  ],
  [
    /ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT|Connection dropped|RST_STREAM|Stream re|Call cancelled/,
    'ConnectionLostError',
    lostConnection,
  ],
];

/** A plain sentence for a failure below the protocol. `answered` says whether a response had begun. */
export function explainFailure(error: unknown, url: string, answered: boolean): TransportFailure {
  const errors = flatten(error);
  const explained = errors.find((each) => each instanceof UserError);
  if (explained)
    return { name: explained.code === 'proxy' ? 'ProxyError' : 'TransportError', message: explained.message };
  const code = errors.find((each) => typeof each.code === 'string')?.code as string | undefined;
  const text = errors.map((each) => `${each.name} ${each.code} ${each.message}`).join(' ');
  const detail = (errors.find((each) => each.message)?.message ?? messageOf(error))
    .replace(/^No connection established\. Last error: (?:Error: )?|\.? Resolution note:.*$| \(\d{4}-.*Z\)/gs, '')
    .replace(/^.*:SSL routines:[^:]*:([^:]+).*$/s, '$1')
    .replace(/[.\s]+$/, '');
  const [, name, sentence] = CAUSES.find(([pattern]) => pattern.test(text)) ?? [];
  const place = { ...placeOf(url), answered, detail };
  return {
    name: name ?? 'TransportError',
    message: sentence?.(place) ?? `The request to ${place.host} failed: ${detail}.`,
    code: code ?? /\bE[A-Z_]{4,}\b/.exec(text)?.[0],
  };
}

function lostConnection({ host, secure, answered }: Place): string {
  if (answered) return `The connection to ${host} was cut before the reply had ended.`;
  const hint = secure ? 'require a client certificate' : 'need https://, or speak another protocol on that port';
  return `${host} closed the connection without answering. It may have crashed, or it may ${hint}.`;
}

function placeOf(url: string): Pick<Place, 'host' | 'hostname' | 'secure'> {
  if (!URL.canParse(url)) return { host: url, hostname: url, secure: false };
  const { hostname, port, protocol } = new URL(url);
  const secure = protocol === 'https:';
  return { host: `${hostname}:${port || (secure ? 443 : 80)}`, hostname, secure };
}

type CodedError = Error & { code?: unknown; errors?: unknown[] };

/** An error with its causes. Trying both IPv4 and IPv6 gives an AggregateError without a message. */
function flatten(error: unknown): CodedError[] {
  if (!(error instanceof Error)) return [];
  return [error, ...flatten(error.cause), ...((error as CodedError).errors ?? []).flatMap(flatten)];
}
