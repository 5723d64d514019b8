// For telling a request that spoke the wrong version, or went to the wrong place, from one that failed.
import { httpUrl } from '../hosts';
import type { JsonObject } from '../json/json';
import type { SendMessageRequest } from './model';
import { ROUTES } from './operations';
import { headerValue, type Binding, type CallError, type Header, type Operation, type Version } from './wire';

/** The version that a request claims to speak. No claim means 0.3 (§3.6.2). */
export function statedVersion({ headers, url }: { headers: readonly Header[]; url: string }): string {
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
