import { quoted } from '../format';
import { isJsonObject, type Json, type JsonObject } from '../json/json';
import type { Report, RuleId } from '../rules/finding';
import { isTypo, withoutSpelling } from '../spelling';
import { DIALECT_LABELS, PAYLOADS, type PayloadType } from './dialects';
import type { StreamResponse } from './model';
import { checkShape } from './schema/check-shape';
import { shapeOf } from './schema/shapes';
import { described } from './schema/value-faults';
import { barePayloadType, sniffDialect, TASK } from './sniff-dialect';
import type { CallError, Dialect } from './wire';

export interface Reply {
  /** The dialect that was really spoken. */
  dialect: Dialect;
  /** For the sends and subscribe. GetTask and CancelTask give `{task}`. */
  payload?: StreamResponse;
  /** Any other operation's result, in 1.0 JSON. */
  result?: Json;
  error?: CallError;
  /** 0.3's end-of-stream flag. */
  final?: boolean;
  /** Where the task, message, event, result or error sits in the JSON as received. */
  pointer: string;
  /** A sentence on why nothing usable could be read. */
  problem?: string;
}

/** What one kind of reply should hold. */
export interface Expectation {
  dialect: Dialect;
  /** "The event", "The reply" or "The notification". */
  subject: string;
  /** The rule that a wrong outline breaks. */
  rule: RuleId;
  accepts: 'any' | 'task or message' | 'bare task';
  /** The rule for another dialect, where one that is in order is not judged by its outline. */
  dialectRule?: RuleId;
}

interface Located {
  type: PayloadType;
  object: JsonObject;
  /** The wrapper key as it was written. */
  key?: string;
}

const WRAPPERS = new Map<string, PayloadType>(PAYLOADS.map((type) => [type.key, type]));
const WANTED = {
  any: 'a task, message, status update or artifact update',
  'task or message': 'a Task or a Message',
  'bare task': 'a Task',
};

/** Reads the task, message or event in `json`, which sits at `root`, whatever its dialect and wrapping. */
export function readPayload(json: Json | undefined, root: string, expected: Expectation, report: Report): Reply {
  const found = isJsonObject(json) ? locate(json) : undefined;
  if (!found) {
    const problem = `${expected.subject} ${describeContent(json)}, where ${WANTED[expected.accepts]} belongs.`;
    report(expected.rule, problem, root);
    return { dialect: expected.dialect, pointer: root, problem };
  }
  const { type, object, key } = found;
  const pointer = key === undefined ? root : `${root}/${key}`;
  const dialect = sniffDialect(object, key !== undefined, expected.dialect);
  if (dialect === expected.dialect) {
    checkOutline(json as JsonObject, found, root, expected, report);
  } else {
    const [spoken, asked] = [DIALECT_LABELS[dialect], DIALECT_LABELS[expected.dialect]];
    report(
      expected.dialectRule ?? 'version/wrong-dialect',
      `${expected.subject} is written in ${spoken}, not ${asked}.`,
      root,
    );
  }
  const reply: Reply = {
    dialect,
    pointer,
    payload: { [type.key]: checkShape(object, shapeOf(dialect, type.shape), report, pointer) },
  };
  if (dialect !== '1.0' && object.final === true) reply.final = true;
  return reply;
}

function locate(json: JsonObject): Located | undefined {
  const bare = json.kind === undefined ? undefined : barePayloadType(json);
  if (bare) return { type: bare, object: json };
  for (const key in json) {
    const type = WRAPPERS.get(key);
    const object = json[key];
    if (type && isJsonObject(object) && json.status === undefined) return { type, object, key };
  }
  const type = barePayloadType(json);
  if (type) return { type, object: json };
  for (const [key, object] of Object.entries(json)) {
    const meant = meantWrapper(key);
    if (meant && isJsonObject(object)) return { type: meant, object, key };
  }
  return undefined;
}

function meantWrapper(written: string): PayloadType | undefined {
  const plain = withoutSpelling(written === 'msg' ? 'message' : written).replace(/^task(?=.*update)|event$/g, '');
  return PAYLOADS.find(({ key }) => key.toLowerCase() === plain || isTypo(written, key));
}

function describeContent(json: Json | undefined): string {
  if (!isJsonObject(json)) return `holds ${json === undefined ? 'nothing' : described(json)}`;
  const keys = Object.keys(json);
  if (keys.length === 0) return 'holds an empty object';
  return typeof json.kind === 'string'
    ? `has the kind ${quoted(json.kind)}`
    : `has ${keys.slice(0, 4).map(quoted).join(', ')}`;
}

function checkOutline(
  json: JsonObject,
  { type, key }: Located,
  root: string,
  expected: Expectation,
  report: Report,
): void {
  const { dialect, subject, rule, accepts } = expected;
  const wantsWrapper = dialect !== '0.3-jsonrpc' && accepts !== 'bare task';
  if (accepts !== 'any' && type !== TASK && (accepts === 'bare task' || type.key !== 'message')) {
    report(rule, `${subject} holds a ${type.shape}, where ${WANTED[accepts]} belongs.`, root);
  } else if (key === undefined) {
    if (wantsWrapper)
      report(rule, `${subject} holds a bare ${type.shape}; it must be wrapped as {"${type.key}": …}.`, root);
  } else if (!wantsWrapper) {
    report(rule, `${subject} wraps its ${type.shape} in ${quoted(key)}; here it must be bare.`, root);
  } else {
    if (key !== type.key) checkWrapperName(key, type, root, expected, report);
    for (const other in json) {
      if (other === key || json[other] === null) continue;
      if (WRAPPERS.has(other)) report(rule, `${subject} has both "${key}" and "${other}"; it must have one.`, root);
      else report('data/unknown-field', `${subject} has ${quoted(other)} beside "${key}".`, root);
    }
  }
}

function checkWrapperName(key: string, type: PayloadType, root: string, expected: Expectation, report: Report): void {
  const { protoName } = shapeOf(expected.dialect, 'StreamResponse').byName.get(type.key)!;
  if (key === protoName && expected.dialect === '0.3-protojson') return;
  const rule = key === protoName ? 'data/not-camel-case' : expected.rule;
  report(rule, `${expected.subject} has ${quoted(key)} where the name is "${type.key}".`, root);
}
