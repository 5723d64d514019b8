import { httpUrl } from '../hosts';
import type { JsonObject } from '../json/json';
import type { SendMessageRequest } from '../protocol/model';
import { ROUTES } from '../protocol/operations';
import { headerValue, type Binding, type CallError, type Operation, type Version } from '../protocol/wire';
import type { RequestHead, TransportFailure } from '../recording/frame';

/** The version that a request claims to speak. No claim means 0.3 (§3.6.2). */
export function statedVersion({ headers, url }: Pick<RequestHead, 'headers' | 'url'>): string {
  return headerValue(headers, 'a2a-version') || httpUrl(url)?.searchParams.get('A2A-Version') || '0.3';
}

/** What the server says that it does not know, when an error means that the request never reached an operation. */
export function whatIsUnknown(
  error: CallError | undefined,
  binding: Binding,
  params: JsonObject = {},
): 'method' | 'version' | 'address' | undefined {
  if (error?.name === 'VersionNotSupportedError') return 'version';
  const unrouted = error?.httpStatus === 404 || error?.httpStatus === 405;
  // On HTTP+JSON a method is a path, so the two cannot be told apart.
  if (error?.name === 'MethodNotFoundError') return binding === 'rest' && unrouted ? 'address' : 'method';
  // There, a bare 404 to a message may also mean that the task which it names is gone.
  if (binding === 'rest' && error?.httpStatus === 404 && (params as SendMessageRequest).message?.taskId)
    return undefined;
  return unrouted && (error.name === 'HttpError' || error.name === 'JsonRpcError') ? 'address' : undefined;
}

/** Such as "method message/send" or "route POST /v1/message:send". */
export function nameOnWire(binding: Binding, version: Version, operation: Operation): string {
  const route = ROUTES[version][operation];
  if (!route) return `operation ${operation}`;
  return binding === 'rest' ? `route ${route.verb} ${route.path}` : `method ${route[binding]}`;
}

type Failure = Pick<TransportFailure, 'name' | 'message'> | undefined;

/** No connection was made at all. A call's own time limit says nothing about that. */
export function isUnreachable(failure: Failure): boolean {
  if (failure?.name === 'TimeoutError') return failure.message.includes('did not accept the connection');
  return ['ConnectionRefusedError', 'DnsError', 'UnreachableError'].includes(failure?.name ?? '');
}

export function isCleartextPort(failure: Failure): boolean {
  return failure?.name === 'TlsError' && /does not speak TLS|before secure TLS connection/.test(failure.message);
}

/** Whether the text of a refusal is what nginx, Apache or Go say to cleartext on a TLS port. */
export function mayWantTls(text: string): boolean {
  return /HTTP (?:request (?:was sent )?)?to (?:an? )?(?:HTTPS|SSL)|requires? (?:TLS|HTTPS)/i.test(text);
}

/** The same address with TLS switched on or off. A port that was implied by the scheme follows it. */
export function withOtherScheme({ protocol, host, pathname, search }: URL): string {
  return `${protocol === 'https:' ? 'http:' : 'https:'}//${host}${pathname}${search}`;
}
