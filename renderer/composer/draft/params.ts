import { isJsonObject, JSON_NUMBER, parseJson, type Json, type JsonObject } from '../../../shared/json/json';
import { readJsonBody } from '../../../shared/protocol/json-body';
import { sendsMessage, type Operation } from '../../../shared/protocol/wire';
import { UserError } from '../../../shared/user-error';
import { formatParams, startingParams, taskIdKey, type Draft } from './draft';
import { valueAt, withValueAt, type Path } from './json-path';

export type ParsedParams = { params: JsonObject; problem?: undefined } | { params?: undefined; problem: string };

let lastRead: { text: string; parsed: ParsedParams } | undefined;

/** Every field of a form reads the same text, so the last result is kept. Never change it in place. */
export function readParams(text: string): ParsedParams {
  if (lastRead?.text !== text) lastRead = { text, parsed: parseParams(text) };
  return lastRead.parsed;
}

function parseParams(text: string): ParsedParams {
  const { json, fault } = readJsonBody(text.trim() || '{}');
  if (isJsonObject(json)) return { params: json };
  return { problem: `The text of the parameters ${fault ?? 'must be a JSON object'}.` };
}

export function paramAt(draft: Pick<Draft, 'params'>, path: Path): Json | undefined {
  return valueAt(readParams(draft.params).params, path);
}

/** Text that does not parse is left alone, so that nothing typed in the JSON view is lost. */
export function withParam<T extends Pick<Draft, 'params'>>(draft: T, path: Path, value: Json | undefined): T {
  const { params } = readParams(draft.params);
  return params ? { ...draft, params: formatParams(withValueAt(params, path, value)) } : draft;
}

/** What a text field shows for a value, whatever its type. */
export function textOf(value: Json | undefined): string {
  if (value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** A number keeps its digits. Anything else stays a string: it may be a variable, or wrong on purpose. */
export function numberOrText(text: string): Json | undefined {
  return JSON_NUMBER.test(text) ? parseJson(text) : text || undefined;
}

/** Switches operation and loses nothing: the params of each are there again on the way back. */
export function withOperation(draft: Draft, operation: Operation, currentTaskId?: string): Draft {
  const shelf = (name: Operation): Operation => (sendsMessage(name) ? 'SendMessage' : name);
  const { [shelf(operation)]: params, ...shelved } = { ...draft.shelved, [shelf(draft.operation)]: draft.params };
  const switched: Draft = {
    ...draft,
    operation,
    params: params ?? startingParams(operation),
    shelved,
    follow: operation === 'SendStreamingMessage' && draft.follow === 'poll' ? undefined : draft.follow,
  };
  const [from, to] = [taskIdKey(draft.operation), taskIdKey(operation)];
  const taskId = (from && paramAt(draft, [from])) || currentTaskId;
  return to && taskId ? withParam(switched, [to], taskId) : switched;
}

// A JSON field that does not parse yet holds its text in the params, so it moves with its part and outlives a restart.
const UNFINISHED = '(unfinished JSON)';

export function jsonOrUnfinished(text: string): Json {
  const { json } = readJsonBody(text);
  return json === undefined ? { [UNFINISHED]: text } : json;
}

export function unfinishedText(value: Json | undefined): string | undefined {
  const text = valueAt(value, [UNFINISHED]);
  return typeof text === 'string' ? text : undefined;
}

function findUnfinished(value: Json | undefined, path: string[]): string[] | undefined {
  if (unfinishedText(value) !== undefined) return path;
  if (!isJsonObject(value) && !Array.isArray(value)) return undefined;
  for (const [key, member] of Object.entries(value)) {
    const found = findUnfinished(member, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

export function assertFinished(text: string): void {
  const path = text.includes(UNFINISHED) && findUnfinished(readParams(text).params, []);
  if (!path) return;
  const owner = path[1] === 'parts' ? `part ${Number(path[2]) + 1}` : `the ${path.length > 1 ? path[0] : 'request'}`;
  throw new UserError(`The ${path.at(-1)} of ${owner} is not valid JSON yet.`, 'usage');
}

export function readJsonProblem(text: string): string | undefined {
  const { json, fault } = readJsonBody(text);
  return json === undefined ? `This ${fault}.` : undefined;
}
