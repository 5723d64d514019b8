import { isJsonObject, type Json, type JsonObject } from '../json/json';
import type { Report } from '../rules/finding';
import { UserError } from '../user-error';
import { DIALECT_LABELS } from './dialects';
import { ALL_ROUTES, OPERATION_INFO, paramsName, ROUTES } from './operations';
import { configDialect } from './read-result';
import { checkShape } from './schema/check-shape';
import { shapeOf } from './schema/shapes';
import { described } from './schema/value-faults';
import { sniffDialect } from './sniff-dialect';
import { sendsMessage, type Dialect, type Operation } from './wire';

export interface ReadParams {
  /** In 1.0 form. */
  params: JsonObject;
  dialect: Dialect;
}

/** Checks an operation's params in the dialect that they are really written in, and brings them to 1.0. */
export function readParams(
  json: Json,
  operation: Operation,
  expected: Dialect,
  report: Report,
  pointer: string,
): ReadParams {
  if (!isJsonObject(json)) {
    report('data/wrong-type', `The params are ${described(json)}; they must be an object.`, pointer);
    return { params: {}, dialect: expected };
  }
  const dialect = paramsDialect(json, operation, expected);
  if (dialect !== expected) {
    report(
      'version/wrong-dialect',
      `The params are written in ${DIALECT_LABELS[dialect]}, not ${DIALECT_LABELS[expected]}.`,
      pointer,
    );
  }
  const route = ROUTES[dialect === '1.0' ? '1.0' : '0.3'][operation]!;
  const isBareConfig =
    dialect === '0.3-protojson' && json.pushNotificationConfig !== undefined && operation.startsWith('Create');
  const params = checkShape(
    json,
    shapeOf(dialect, isBareConfig ? route.response : paramsName(route, dialect)),
    report,
    pointer,
  );
  return { params: ownMembers(dialect === '1.0' ? params : withoutDefaults(params), operation), dialect };
}

/** Another operation's member, such as a `configuration` on CancelTask, has not been checked. */
function ownMembers(params: JsonObject, operation: Operation): JsonObject {
  const { byName } = shapeOf('1.0', ROUTES['1.0'][operation]!.request);
  return Object.fromEntries(Object.entries(params).filter(([name]) => byName.has(name)));
}

function paramsDialect(json: JsonObject, operation: Operation, expected: Dialect): Dialect {
  if (operation === 'ListTasks' || OPERATION_INFO[operation].returns === 'card') return expected;
  if (isJsonObject(json.message)) return sniffDialect(json.message, false, expected);
  const name = json.name ?? json.parent;
  if (isJsonObject(json.config) || (typeof name === 'string' && name.startsWith('tasks/'))) return '0.3-protojson';
  if (json.pushNotificationConfigId !== undefined) return '0.3-jsonrpc';
  return operation === 'CreateTaskPushNotificationConfig' ? configDialect(json, expected) : expected;
}

/** Drops what a 0.3 request must spell out and a 1.0 request says by silence. */
function withoutDefaults(params: JsonObject): JsonObject {
  const { configuration, ...rest } = params;
  if (!isJsonObject(configuration)) return params;
  const members = Object.entries(configuration).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return members.length > 0 ? { ...params, configuration: Object.fromEntries(members) } : rest;
}

/**
 * Pasted JSON as 1.0 params: a whole JSON-RPC request, the params of `operation` or a bare message, in any dialect.
 * 1.0 params come back untouched, mistakes included.
 */
export function convertParams(json: Json, operation: Operation): ReadParams & { operation: Operation } {
  if (!isJsonObject(json)) throw new UserError(`The params are ${described(json)}; they must be an object.`, 'usage');
  const match = ALL_ROUTES.find(({ route }) => route.jsonrpc === json.method);
  const isMessage = !match && json.message === undefined && (json.parts ?? json.content) !== undefined;
  const written = match ? (json.params ?? {}) : isMessage ? { message: json } : json;
  const meant = match?.operation ?? (isMessage && !sendsMessage(operation) ? 'SendMessage' : operation);
  const isKindJson = match ? match.version === '0.3' : hasKindParts(written);
  const { params, dialect } = readParams(written, meant, isKindJson ? '0.3-jsonrpc' : '1.0', () => {}, '');
  return { operation: meant, dialect, params: dialect === '1.0' && isJsonObject(written) ? written : params };
}

/** Typed examples often leave out a message's own `kind`, but not those of its parts. */
function hasKindParts(params: Json): boolean {
  const parts = isJsonObject(params) && isJsonObject(params.message) ? params.message.parts : undefined;
  return Array.isArray(parts) && parts.some((part) => isJsonObject(part) && part.kind !== undefined);
}
