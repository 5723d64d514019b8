import { checkContent } from '../card/checks/check-content';
import { Located } from '../card/located';
import { normaliseCard } from '../card/read-card';
import { generationOf } from '../card/read-interfaces';
import { isJsonObject, type Json, type JsonObject } from '../json/json';
import type { Report } from '../rules/finding';
import { DIALECT_LABELS } from './dialects';
import { OPERATION_INFO, ROUTES } from './operations';
import type { Reply } from './read-payload';
import { checkShape } from './schema/check-shape';
import { shapeOf } from './schema/shapes';
import { described } from './schema/value-faults';
import type { Dialect, Operation } from './wire';

const CONFIG = 'TaskPushNotificationConfig';

/** The result of an operation that returns neither a task nor a stream. */
export function readResult(
  json: Json | undefined,
  pointer: string,
  operation: Operation,
  dialect: Dialect,
  report: Report,
): Reply {
  const { returns } = OPERATION_INFO[operation];
  if (returns === 'nothing') {
    if (dialect === '0.3-jsonrpc' && json !== undefined && json !== null) {
      report('data/wrong-type', `The result of ${operation} is ${described(json)}; it must be null.`, pointer);
    }
    return { dialect, pointer, result: {} };
  }
  if (returns === 'configs' && (Array.isArray(json) || isJsonObject(json)))
    return readConfigs(json, pointer, dialect, report);
  if (returns === 'tasks' && Array.isArray(json)) {
    report(
      'list/response-field',
      'The reply is a bare list; it must be an object with "tasks" and the paging members.',
      pointer,
    );
    const tasks = json.filter(isJsonObject).map((task) => checkShape(task, shapeOf('1.0', 'Task'), () => {}));
    return { dialect, pointer, result: { tasks } };
  }
  if (!isJsonObject(json)) {
    const problem = `The result of ${operation} is ${described(json)}; it must be an object.`;
    report('data/wrong-type', problem, pointer);
    return { dialect, pointer, problem };
  }
  if (returns === 'card') return readExtendedCard(json, pointer, dialect, report);
  if (returns === 'tasks') {
    const page = checkShape(json, shapeOf('1.0', ROUTES['1.0'].ListTasks!.response), report, pointer);
    return { dialect, pointer, result: page.tasks ? page : { tasks: [], ...page } };
  }
  const reply = readConfig(json, pointer, dialect, report);
  if (
    operation === 'CreateTaskPushNotificationConfig' &&
    reply.dialect === '1.0' &&
    reply.result.url &&
    !reply.result.id
  ) {
    report('push/create-result', 'The new config has no "id", so it cannot be fetched or deleted.', pointer);
  }
  return reply;
}

function readExtendedCard(json: JsonObject, pointer: string, dialect: Dialect, report: Report): Reply {
  const result = normaliseCard(json) as unknown as Json;
  // No card is published in the ProtoJSON of 0.3, so its names would be taken for mistakes.
  const asWritten = dialect !== '0.3-protojson';
  const card = new Located(asWritten ? json : result);
  const inReply: Report = (rule, message, at = '', level) =>
    report(rule, message, asWritten ? pointer + at : pointer, level);
  checkContent(card, dialect === '0.3-jsonrpc' ? '0.3' : generationOf(card), undefined, inReply);
  return { dialect, pointer, result };
}

function readConfig(
  json: JsonObject,
  pointer: string,
  expected: Dialect,
  report: Report,
): Reply & { result: JsonObject } {
  const dialect = configDialect(json, expected);
  if (dialect !== expected) {
    report(
      'version/wrong-dialect',
      `The config is written in ${DIALECT_LABELS[dialect]}, not ${DIALECT_LABELS[expected]}.`,
      pointer,
    );
  }
  return { dialect, pointer, result: checkShape(json, shapeOf(dialect, CONFIG), report, pointer) };
}

export function configDialect({ pushNotificationConfig, name, taskId, url }: JsonObject, expected: Dialect): Dialect {
  if (pushNotificationConfig === undefined) return url === undefined ? expected : '1.0';
  if (name !== undefined) return '0.3-protojson';
  return taskId !== undefined || expected === '1.0' ? '0.3-jsonrpc' : expected;
}

/** 0.3 has a bare list in JSON-RPC and in its prose on REST, and `{configs}` in its proto. */
function readConfigs(json: Json[] | JsonObject, pointer: string, dialect: Dialect, report: Report): Reply {
  if (!Array.isArray(json) && dialect !== '0.3-jsonrpc') {
    const { response } = ROUTES[dialect === '1.0' ? '1.0' : '0.3'].ListTaskPushNotificationConfigs!;
    return {
      dialect,
      pointer,
      result: { configs: [], ...checkShape(json, shapeOf(dialect, response), report, pointer) },
    };
  }
  if (Array.isArray(json) ? dialect === '1.0' : true) {
    const wanted = dialect === '1.0' ? 'an object with "configs"' : 'a list';
    report('data/wrong-type', `The result is ${described(json)}; it must be ${wanted}.`, pointer);
  }
  const [items, at] = Array.isArray(json) ? [json, pointer] : [json.configs, `${pointer}/configs`];
  const configs = (Array.isArray(items) ? items : []).flatMap((item, index) => {
    if (isJsonObject(item)) return [readConfig(item, `${at}/${index}`, dialect, report).result];
    report('data/wrong-type', `A config is ${described(item)}; it must be an object.`, `${at}/${index}`);
    return [];
  });
  return { dialect, pointer, result: { configs } };
}
