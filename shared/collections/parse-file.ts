import type { z } from 'zod';
import { isJsonObject, type Json, type JsonObject } from '../json/json';
import { headerNameProblem } from '../protocol/wire';
import { isTypo } from '../spelling';
import { expectations, FILE_SCHEMAS, FORMAT, type FileKind, type FileOf } from './file-schemas';
import { readYaml, type Path, type Yaml } from './read-yaml';

/** What users of other tools call a key. Left unknown, it would be ignored and its checks never made. */
const OTHER_NAMES = new Map([
  ...['assert', 'asserts', 'assertions', 'checks', 'tests', 'expected'].map((key) => [key, 'expect'] as const),
  ...Object.keys(expectations.shape).map((key) => [key, `${key}, indented under expect`] as const),
  ['vars', 'variables'],
  ['version', 'protocol'],
]);

/** Throws a FileError that names the line. */
export function parseFile<Kind extends FileKind>(kind: Kind, text: string, file: string): FileOf<Kind> {
  const yaml = readYaml(text, file);
  const json = withoutBlanks(yaml.json);
  if (kind !== 'environment') checkKeys(kind, yaml);
  if (kind !== 'environment') checkHeaderNames(yaml);
  if (kind === 'request') checkIndentation(json.params, ['params'], yaml);
  if (isJsonObject(json.expect)) json.expect = withoutBlanks(json.expect);
  if (kind === 'request' && isJsonObject(json.params) && json.params.message) json.operation ??= 'SendMessage';
  const read = FILE_SCHEMAS[kind].safeParse(kind === 'environment' ? asEnvironment(yaml.json) : json);
  if (read.success) return read.data as FileOf<Kind>;
  const issue = read.error.issues[0]!;
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path;
  throw yaml.errorAt(kind === 'environment' && !json.variables ? path.slice(1) : path, explain(issue, path));
}

function withoutBlanks(json: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null));
}

/** Variables stand at the top level of an environment, or under `variables`. */
function asEnvironment({ secrets, variables, ...rest }: JsonObject): JsonObject {
  variables ??= {};
  return { secrets: secrets ?? undefined, variables: isJsonObject(variables) ? { ...rest, ...variables } : variables };
}

export function formatProblem(format: unknown): string | undefined {
  if (Number(format) === FORMAT) return undefined;
  const advice = Number(format) > FORMAT ? 'Update A2A Lens to open it.' : `Set its format to ${FORMAT}.`;
  return `This is format ${format}, and this A2A Lens reads format ${FORMAT}. ${advice}`;
}

function checkKeys(kind: FileKind, { json, errorAt }: Yaml): void {
  const problem = json.format !== undefined && formatProblem(json.format);
  if (problem) throw errorAt(['format'], problem);
  const known = Object.keys(FILE_SCHEMAS[kind].shape);
  for (const key of Object.keys(json)) {
    if (known.includes(key) || (key === 'version' && kind === 'collection')) continue;
    const meant = OTHER_NAMES.get(key) ?? known.find((name) => key.toLowerCase() === name || isTypo(key, name));
    if (meant && !(meant in json)) throw errorAt([key], `“${key}” is not a key here. Write ${meant}.`);
  }
}

function checkHeaderNames({ json: { headers }, errorAt }: Yaml): void {
  for (const name of isJsonObject(headers) ? Object.keys(headers) : []) {
    const problem = headerNameProblem([name, '']);
    if (problem) throw errorAt(['headers', name], problem);
  }
}

/** Checks that are indented too far would be sent to the agent, and the request would pass without them. */
function checkIndentation(value: Json | undefined, path: Path, yaml: Yaml): void {
  if (Array.isArray(value)) return value.forEach((item, index) => checkIndentation(item, [...path, index], yaml));
  if (!isJsonObject(value)) return;
  for (const key of ['expect', 'capture']) {
    if (key in value) throw yaml.errorAt([...path, key], `“${key}” is inside params. Start it at the left margin.`);
  }
  // Data and metadata are the user's own, and may hold any key.
  for (const key of ['message', 'parts', 'configuration']) checkIndentation(value[key], [...path, key], yaml);
}

function explain(issue: z.core.$ZodIssue, path: PropertyKey[]): string {
  const name = path.filter((step) => typeof step === 'string').join('.');
  if (issue.code === 'unrecognized_keys') {
    const known = path.length === 2 ? Object.keys(expectations.shape) : ['name', 'mediaType'];
    return `${name} is not a check. Use ${known.join(', ')}.`;
  }
  if (name === 'timeout' && issue.code === 'invalid_type') return 'timeout must be a number of seconds, such as 30.';
  if (issue.code === 'invalid_key') return `${name} ${issue.issues[0]!.message}.`;
  if (issue.code === 'invalid_type' && /object|record/.test(issue.expected)) {
    return `${name} must hold “key: value” lines.`;
  }
  return `${name}${issue.message.startsWith('Invalid') ? ':' : ''} ${issue.message}.`;
}
