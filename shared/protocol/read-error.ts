import { base64Decode } from '@bufbuild/protobuf/wire';
import { excerpt } from '../format';
import { isJsonObject, type Json, type JsonObject } from '../json/json';
import type { Report } from '../rules/finding';
import { checkError } from './check-error';
import { GRPC_STATUSES } from './errors';
import { describeHtml, readJsonBody } from './json-body';
import { nameError, type ErrorFacts } from './name-error';
import { readProtobuf } from './protobuf/decode-protobuf';
import { shapeOf } from './schema/shapes';
import { base64Fault } from './schema/value-faults';
import { headerValue, type Binding, type CallError, type Header, type Operation, type Version } from './wire';

export interface CallKind {
  binding: Binding;
  version: Version;
  operation?: Operation;
}

/** Statuses with which the agent's own handler answers. Others come as often from a proxy, a router or a sign-in layer. */
const HANDLER_STATUSES = new Set([400, 409, 415, 422, 500]);

function toCallError(facts: ErrorFacts, { binding, operation }: CallKind): CallError {
  const error: CallError = { name: nameError(facts, binding, operation), message: facts.message };
  if (facts.code !== undefined) error.code = facts.code;
  if (facts.httpStatus !== undefined) error.httpStatus = facts.httpStatus;
  if (facts.grpcStatus !== undefined) error.grpcStatus = facts.grpcStatus;
  const hasDetails = Array.isArray(facts.details) ? facts.details.length > 0 : (facts.details ?? null) !== null;
  if (hasDetails) error.details = JSON.stringify(facts.details);
  return error;
}

function factsOf(body: JsonObject, httpStatus: number | undefined, binding: Binding): ErrorFacts {
  const error = isJsonObject(body.error) ? body.error : body;
  const texts = [error.message, error.error_description, error.detail, error.error, error.title];
  const code = typeof error.code === 'number' ? error.code : undefined;
  const isHttpCode = code !== undefined && code >= 100 && code < 600 && binding === 'rest';
  return {
    message:
      texts.find((text): text is string => typeof text === 'string' && text !== '') ??
      excerpt(JSON.stringify(body.error ?? body)),
    code: isHttpCode ? undefined : code,
    httpStatus: httpStatus ?? (isHttpCode ? code : undefined),
    grpcStatus: GRPC_STATUSES.find((name) => name === error.status),
    details: error.data ?? error.details ?? (typeof error.detail === 'object' ? error.detail : undefined),
    fromAgent: error.detail !== 'Not Found',
  };
}

/** The error in a JSON body. `httpStatus` is absent when the body came with a status of success. */
export function readErrorBody(body: JsonObject, call: CallKind, report: Report, httpStatus?: number): CallError {
  const facts = factsOf(body, httpStatus, call.binding);
  const error = toCallError(facts, call);
  const isHandlers = httpStatus === undefined || HANDLER_STATUSES.has(httpStatus) || body.jsonrpc !== undefined;
  if (!isHandlers && error.name !== 'TaskNotFoundError') return error;
  const fault = shapeFault(body, call);
  if (fault)
    report(
      call.binding === 'jsonrpc' && body.jsonrpc === undefined && httpStatus ? 'jsonrpc/bad-envelope' : 'error/shape',
      fault,
      body.error === undefined ? '' : '/error',
    );
  else if (call.version === '1.0') checkError(error, facts, call.binding, report, (body.error as JsonObject).code);
  return error;
}

function shapeFault({ error, jsonrpc }: JsonObject, { binding, version }: CallKind): string | undefined {
  if (binding === 'rest' && version === '0.3') return undefined;
  if (binding === 'jsonrpc' && jsonrpc === undefined && !isJsonObject(error))
    return 'The error body is not a JSON-RPC response.';
  if (!isJsonObject(error)) return 'The error body has no "error" object with a code and a message.';
  if (!Number.isInteger(error.code)) return 'The error has no whole number as its "code".';
  return typeof error.message === 'string' ? undefined : 'The error has no "message" text.';
}

export function readHttpFailure(
  call: CallKind,
  report: Report,
  status: number,
  headers: Header[],
  text: string,
): CallError {
  const { json } = readJsonBody(text);
  const error = isJsonObject(json)
    ? readErrorBody(json, call, report, status)
    : toCallError({ message: describeFailure(status, text), httpStatus: status, fromAgent: false }, call);
  const retryAfter = headerValue(headers, 'retry-after');
  return retryAfter === undefined ? error : { ...error, retryAfter };
}

function describeFailure(status: number, text: string): string {
  const page = describeHtml(text);
  if (page) return `The server answered HTTP ${status} with ${page}.`;
  const words = excerpt(text);
  return words ? `The server answered HTTP ${status}: ${words}` : `The server answered HTTP ${status} with no body.`;
}

export function readGrpcStatus(call: CallKind, report: Report, trailers: Header[]): CallError | undefined {
  const code = Number(headerValue(trailers, 'grpc-status') ?? 0);
  if (code === 0) return undefined;
  const grpcStatus = GRPC_STATUSES[code] ?? 'UNKNOWN';
  const message = percentDecoded(headerValue(trailers, 'grpc-message') ?? '') || `The call ended with ${grpcStatus}.`;
  const facts = { message, grpcStatus, details: statusDetails(trailers, report), fromAgent: true };
  const error = toCallError(facts, call);
  if (call.version === '1.0') checkError(error, facts, 'grpc', report);
  const retryAfter = headerValue(trailers, 'retry-after');
  return retryAfter === undefined ? error : { ...error, retryAfter };
}

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function statusDetails(trailers: Header[], report: Report): Json | undefined {
  const encoded = headerValue(trailers, 'grpc-status-details-bin')?.split(',')[0];
  if (encoded === undefined) return undefined;
  const { json, fault } = base64Fault(encoded)
    ? { fault: 'is not base64' }
    : readProtobuf(base64Decode(encoded), shapeOf('status', 'Status'));
  if (fault) report('error/shape', `The grpc-status-details-bin trailer ${fault}.`);
  return isJsonObject(json) ? json.details : undefined;
}
