import { isJsonObject, type Json, type JsonObject } from '../json/json';
import type { Report, RuleId } from '../rules/finding';
import { toBytes } from '../bytes';
import { checkDoubleEncoding, checkFilesArrived, checkFilesRefused, checkOutputModes } from './check-parts';
import { dialectOf, PAYLOADS } from './dialects';
import { readJsonBody, TOO_DEEP, type Body } from './json-body';
import type { SendMessageRequest } from './model';
import { OPERATION_INFO, ROUTES } from './operations';
import { readProtobuf } from './protobuf/decode-protobuf';
import { readErrorBody, readGrpcStatus, readHttpFailure, type CallKind } from './read-error';
import { readPayload, type Expectation, type Reply } from './read-payload';
import { readResult } from './read-result';
import { shapeOf } from './schema/shapes';
import { described } from './schema/value-faults';
import { barePayloadType } from './sniff-dialect';
import type { CallError, Dialect, Header, Version } from './wire';

export type { Reply };

export interface ReplyContext extends CallKind {
  requestId?: Json;
  /** The request in 1.0 form, for the rules that compare the reply with it. */
  params?: JsonObject;
}

export interface ReplyReader {
  /** Reads one SSE event's data, one unary 2xx body or one gRPC message. Never throws. */
  read(body: string | Uint8Array): Reply;
  readHttpFailure(status: number, headers: Header[], text: string): CallError;
  /** Undefined when the call succeeded. */
  readGrpcStatus(trailers: Header[]): CallError | undefined;
}

// Protobuf cannot tell these from absent, though a page must have them all.
const EMPTY_PAGE = { tasks: [], nextPageToken: '', pageSize: 0, totalSize: 0 };

export function createReplyReader(call: ReplyContext, report: Report): ReplyReader {
  const { binding, operation, requestId } = call;
  const dialect = dialectOf(binding, call.version);
  const info = operation && OPERATION_INFO[operation];
  const expected = expectationOf(call, dialect);
  const { subject } = expected;
  const { message, configuration } = (call.params ?? {}) as SendMessageRequest;
  const accepted = configuration?.acceptedOutputModes;
  const legacyMessage = dialect === '0.3-protojson' ? message : undefined;

  function read(body: string | Uint8Array): Reply {
    const { json, fault } = binding === 'grpc' ? readGrpcMessage(call, body) : readJsonBody(body);
    if (json === undefined && fault === 'is empty' && info?.returns === 'nothing' && binding === 'rest') {
      return { dialect, pointer: '', result: {} };
    }
    if (fault) {
      const problem = `${subject} ${fault}.`;
      const isBadEvent = json === undefined && info?.streaming && binding !== 'grpc';
      report(encodingRule(fault, isBadEvent ? 'stream/bad-event' : 'data/invalid-encoding'), problem, '');
      if (json === undefined) return { dialect, pointer: '', problem };
    }
    if (binding === 'grpc' || !isJsonObject(json)) return readContent(json, '');
    if (json.jsonrpc === undefined && binding === 'rest') return readRest(json);
    if (binding === 'rest')
      report(expected.rule, `${subject} is a JSON-RPC response, which HTTP+JSON does not use.`, '');
    return readEnvelope(json);
  }

  function readRest(json: JsonObject): Reply {
    const isFlatError = typeof json.message === 'string' && (json.code !== undefined || Object.keys(json).length === 1);
    const isError =
      (json.error || isFlatError) && !barePayloadType(json) && !PAYLOADS.some(({ key }) => isJsonObject(json[key]));
    if (!isError) return readContent(json, '');
    // A stream has sent its status before it can fail, and the specification does not say what it should send then.
    if (!info?.streaming)
      report(
        call.version === '1.0' ? 'error/status-mapping' : 'error/success-status',
        'An error came with an HTTP status of success.',
        '',
      );
    return failure(json);
  }

  function readEnvelope(json: JsonObject): Reply {
    const { jsonrpc, result, error } = json;
    const hasError = error !== undefined && error !== null;
    if (jsonrpc === undefined && result === undefined && !hasError) {
      const problem = `${subject} is not a JSON-RPC response: it has no "jsonrpc", "result" or "error".`;
      report(info?.streaming ? 'stream/bad-event' : 'jsonrpc/bad-envelope', problem, '');
      const bare = readPayload(json, '', expected, () => {});
      return bare.payload ? bare : { dialect, pointer: '', problem };
    }
    if (binding === 'jsonrpc') checkEnvelope(json, hasError);
    if (hasError) return failure(json);
    if (result !== undefined || info?.returns === 'nothing') return readContent(result, '/result');
    return { dialect, pointer: '', problem: `${subject} has neither "result" nor "error".` };
  }

  function checkEnvelope({ jsonrpc, id, result, error }: JsonObject, hasError: boolean): void {
    if (jsonrpc !== '2.0') {
      report('jsonrpc/bad-envelope', `"jsonrpc" is ${described(jsonrpc)}; it must be "2.0".`, '/jsonrpc');
    } else if (result === undefined ? !hasError : error !== undefined) {
      const found = result === undefined ? 'neither "result" nor "error"' : 'both "result" and "error"';
      report('jsonrpc/bad-envelope', `${subject} has ${found}; it must have exactly one.`, '');
    }
    // A server that refuses a request before reading it cannot know the id.
    if (id === requestId || requestId === undefined || (hasError && id === null)) return;
    if (id !== undefined && JSON.stringify(id) === JSON.stringify(requestId)) return;
    const found = typeof id === typeof requestId ? 'another one' : described(id);
    report(
      'jsonrpc/id-mismatch',
      `The request's id is ${described(requestId)}, but the response's is ${found}.`,
      '/id',
    );
  }

  function failure(json: JsonObject): Reply {
    return {
      dialect,
      pointer: json.error === undefined ? '' : '/error',
      error: explained(readErrorBody(json, call, report)),
    };
  }

  function readContent(json: Json | undefined, pointer: string): Reply {
    if (!operation) {
      const guess = readPayload(json, pointer, expected, () => {});
      return guess.payload ? guess : { dialect, pointer, result: json };
    }
    if (info?.returns !== 'payload' && info?.returns !== 'task') {
      const isPage = binding === 'grpc' && operation === 'ListTasks';
      return readResult(
        isPage ? { ...EMPTY_PAGE, ...(json as JsonObject) } : json,
        pointer,
        operation,
        dialect,
        report,
      );
    }
    const reply = readPayload(json, pointer, expected, report);
    if (reply.payload && accepted?.length && call.version === '1.0')
      checkOutputModes(reply.payload, reply.pointer, accepted, report);
    if (reply.payload && reply.dialect === '0.3-protojson') checkDoubleEncoding(reply.payload, reply.pointer, report);
    if (reply.payload && legacyMessage) checkFilesArrived(legacyMessage, reply.payload, reply.pointer, report);
    return reply;
  }

  function explained<Failure extends CallError | undefined>(error: Failure): Failure {
    if (error && legacyMessage) checkFilesRefused(legacyMessage, error, report);
    return error;
  }

  return {
    read,
    readHttpFailure: (status, headers, text) => explained(readHttpFailure(call, report, status, headers, text)),
    readGrpcStatus: (trailers) => explained(readGrpcStatus(call, report, trailers)),
  };
}

function encodingRule(fault: string, otherwise: RuleId): RuleId {
  return fault === TOO_DEEP ? 'data/too-deep' : otherwise;
}

function expectationOf({ operation }: CallKind, dialect: Dialect): Expectation {
  const subject = 'The reply';
  if (operation === 'SendMessage') return { dialect, subject, rule: 'send/result-shape', accepts: 'task or message' };
  if (operation === 'CancelTask') return { dialect, subject, rule: 'cancel/result-shape', accepts: 'bare task' };
  if (operation && !OPERATION_INFO[operation].streaming)
    return { dialect, subject, rule: 'data/wrong-type', accepts: 'bare task' };
  return { dialect, subject: operation ? 'The event' : subject, rule: 'stream/bad-event', accepts: 'any' };
}

function readGrpcMessage({ version, operation }: CallKind, body: string | Uint8Array): Body {
  const route = operation && ROUTES[version][operation];
  if (!route) return { fault: 'answers a gRPC method that A2A does not have' };
  return readProtobuf(
    typeof body === 'string' ? toBytes(body) : body,
    shapeOf(dialectOf('grpc', version), route.response),
  );
}

/** A gRPC reply as that version's ProtoJSON, which is what the pointers of its findings refer to. Null if it is unreadable. */
export function replyJson(call: CallKind, bytes: Uint8Array): Json {
  return readGrpcMessage(call, bytes).json ?? null;
}

/** Reads a webhook delivery in any dialect. With the `version` that registered the webhook, another one's form is a finding. */
export function readPush(body: string | Uint8Array, report: Report, version?: Version): Reply {
  const { json, fault } = readJsonBody(body);
  const isLegacy = version ? version === '0.3' : isJsonObject(json) && json.kind !== undefined;
  const [dialect, rule] = isLegacy
    ? (['0.3-jsonrpc', 'push/payload-shape-legacy'] as const)
    : (['1.0', 'push/payload-shape'] as const);
  const subject = 'The notification';
  if (fault) report(encodingRule(fault, rule), `${subject} ${fault}.`, '');
  if (json === undefined) return { dialect, pointer: '', problem: `${subject} ${fault}.` };
  const expected: Expectation = { dialect, subject, rule, dialectRule: rule, accepts: isLegacy ? 'bare task' : 'any' };
  if (!isJsonObject(json) || json.jsonrpc === undefined || barePayloadType(json))
    return readPayload(json, '', expected, report);
  report(rule, `${subject} is wrapped in a JSON-RPC envelope, which webhooks do not use.`, '');
  return readPayload(json.result, '/result', expected, () => {});
}
