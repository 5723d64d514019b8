import { isJsonObject, type Json, type JsonObject } from '../json/json';
import { ERROR_TYPES, type ErrorType } from './errors';
import { OPERATION_INFO } from './operations';
import { sendsMessage, type Binding, type Operation } from './wire';

/** All that a failed call said about itself, on any binding. */
export interface ErrorFacts {
  message: string;
  code?: number;
  httpStatus?: number;
  grpcStatus?: string;
  details?: Json;
  /** The agent wrote an error body, as opposed to a proxy's page or a framework's default. */
  fromAgent: boolean;
}

const BY_STATUS: Record<string, string | undefined> = {
  401: 'UnauthenticatedError',
  UNAUTHENTICATED: 'UnauthenticatedError',
  [-31401]: 'UnauthenticatedError',
  403: 'PermissionDeniedError',
  PERMISSION_DENIED: 'PermissionDeniedError',
  [-31403]: 'PermissionDeniedError',
  429: 'RateLimitedError',
  RESOURCE_EXHAUSTED: 'RateLimitedError',
  503: 'UnavailableError',
  UNAVAILABLE: 'UnavailableError',
};
const UNKNOWN_METHOD = /method not found|unknown (?:service|method)|does not implement|not implemented/i;

export function errorInfoIn(details: Json | undefined): JsonObject | undefined {
  if (!Array.isArray(details)) return undefined;
  return details
    .filter(isJsonObject)
    .find((detail) => typeof detail['@type'] === 'string' && detail['@type'].endsWith('google.rpc.ErrorInfo'));
}

export function typeByReason(details: Json | undefined): ErrorType | undefined {
  const written = errorInfoIn(details)?.reason;
  if (typeof written !== 'string') return undefined;
  return ERROR_TYPES.find(({ reason }) => reason === written.toUpperCase().replace(/_ERROR$/, ''));
}

/** One name on every binding: by ErrorInfo, then by JSON-RPC code, then by what the status and message suggest. */
export function nameError(facts: ErrorFacts, binding: Binding, operation?: Operation): string {
  const { code, httpStatus, grpcStatus, message } = facts;
  const stated = typeByReason(facts.details) ?? ERROR_TYPES.find((type) => type.code === code);
  if (stated?.isA2a) return stated.name;
  const refusal = BY_STATUS[httpStatus ?? ''] ?? BY_STATUS[grpcStatus ?? ''] ?? BY_STATUS[code ?? ''];
  if (refusal ?? stated) return refusal ?? stated!.name;
  if (binding === 'jsonrpc') return code === undefined && httpStatus !== undefined ? 'HttpError' : 'JsonRpcError';
  const named = ERROR_TYPES.find(({ name }) =>
    message
      .replace(/^Authenticated(?=Extended)/, '')
      .replace('ExtendedCard', 'ExtendedAgentCard')
      .startsWith(name),
  );
  return (
    named?.name ??
    (facts.fromAgent ? guessName(facts, operation) : undefined) ??
    (binding === 'grpc' ? 'GrpcError' : 'HttpError')
  );
}

/** 0.3 fixes no statuses on these bindings, so this follows what its SDKs do. */
function guessName({ httpStatus, grpcStatus, message }: ErrorFacts, operation?: Operation): string | undefined {
  const info = operation && OPERATION_INFO[operation];
  const is = (...statuses: (string | number)[]): boolean => statuses.includes(grpcStatus ?? httpStatus ?? '');
  if (is('UNIMPLEMENTED') && UNKNOWN_METHOD.test(message)) return 'MethodNotFoundError';
  if (is('NOT_FOUND', 404)) {
    if (info?.returns === 'card')
      return /configured/i.test(message) ? 'ExtendedAgentCardNotConfiguredError' : undefined;
    const namesTask = info && info.returns !== 'tasks' && !sendsMessage(operation);
    return namesTask || /task/i.test(message) ? 'TaskNotFoundError' : undefined;
  }
  if (operation === 'CancelTask' && is('FAILED_PRECONDITION', 409)) return 'TaskNotCancelableError';
  if (info?.returns === 'card' && is('FAILED_PRECONDITION')) return 'ExtendedAgentCardNotConfiguredError';
  if (is('UNIMPLEMENTED', 501)) {
    const isPush = info?.capability === 'pushNotifications' && /push/i.test(message);
    return isPush ? 'PushNotificationNotSupportedError' : 'UnsupportedOperationError';
  }
  if (is(415)) return 'ContentTypeNotSupportedError';
  if (is('INVALID_ARGUMENT', 400, 422)) return 'InvalidParamsError';
  return is('INTERNAL', 500) ? 'InternalError' : undefined;
}
