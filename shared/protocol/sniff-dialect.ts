import { isJsonObject, type Json, type JsonObject } from '../json/json';
import { PAYLOADS, type PayloadType } from './dialects';
import type { Dialect } from './wire';

const PAYLOAD_BY_KIND = new Map<Json | undefined, PayloadType>(PAYLOADS.map((type) => [type.kind, type]));
const PAYLOAD_BY_KEY = Object.fromEntries(PAYLOADS.map((type) => [type.key, type])) as Record<
  PayloadType['key'],
  PayloadType
>;

export const TASK = PAYLOAD_BY_KEY.task;

/** What an object without a wrapper is, by its `kind` or else by its members. */
export function barePayloadType(object: JsonObject): PayloadType | undefined {
  const tagged = PAYLOAD_BY_KIND.get(object.kind);
  if (tagged) return tagged;
  if (object.artifact !== undefined) return PAYLOAD_BY_KEY.artifactUpdate;
  const hasStatus = isJsonObject(object.status) || (object.status !== undefined && object.id !== undefined);
  if (hasStatus)
    return object.id === undefined && (object.taskId ?? object.task_id) ? PAYLOAD_BY_KEY.statusUpdate : TASK;
  if (object.parts !== undefined || object.role !== undefined) return PAYLOAD_BY_KEY.message;
  return object.artifacts !== undefined || (object.id !== undefined && object.contextId !== undefined)
    ? TASK
    : undefined;
}

function messageIn(payload: JsonObject): Json | undefined {
  if (payload.role !== undefined) return payload;
  const message = isJsonObject(payload.status) ? payload.status.message : undefined;
  return message ?? (Array.isArray(payload.history) ? payload.history[0] : undefined);
}

/**
 * The dialect of a task, message or event. It differs from `expected` only on clear evidence, so that one stray
 * member is reported as itself.
 */
export function sniffDialect(payload: JsonObject, isWrapped: boolean, expected: Dialect): Dialect {
  const word = isJsonObject(payload.status) ? payload.status.state : payload.role;
  const isProtoWord = typeof word === 'string' && (word.startsWith('TASK_STATE_') || word.startsWith('ROLE_'));
  const isTagged = payload.kind !== undefined && PAYLOAD_BY_KIND.has(payload.kind);
  if (expected === '0.3-jsonrpc') {
    if (isTagged || !(isProtoWord || (isWrapped && word === undefined))) return expected;
  } else if (isTagged && !isProtoWord && (!isWrapped || word !== undefined)) {
    return '0.3-jsonrpc';
  }
  const message = messageIn(payload);
  if (isJsonObject(message)) {
    if (Array.isArray(message.parts)) return message.content === undefined ? '1.0' : protoDialect(expected);
    if (Array.isArray(message.content) && typeof message.role === 'string' && message.role.startsWith('ROLE_'))
      return '0.3-protojson';
  }
  return protoDialect(expected);
}

function protoDialect(expected: Dialect): Dialect {
  return expected === '0.3-protojson' ? expected : '1.0';
}
