import type { AuthConfig } from '../auth/auth-config';
import type { Json, JsonObject } from '../json/json';
import { headerNameProblem, type Binding, type Header, type Version } from '../protocol/wire';
import type { Inherited } from './file-schemas';
import { parseFile } from './parse-file';
import { kindOfFile } from './paths';
import { readYaml } from './read-yaml';
import { headerMap, unlessEmpty } from './request-file';
import { shownValue, typedValue } from './typed-value';
import { isVariableName } from './variables';
import { patchYaml } from './write-yaml';

export type VariableRow = [name: string, value: string];

/** The file of a collection, folder or environment, as it is typed into a form. */
export interface SettingsForm {
  agent: string;
  url: string;
  binding?: Binding;
  protocol?: Version;
  timeout: string;
  headers: Header[];
  auth?: AuthConfig;
  variables: VariableRow[];
}

/** Throws a FileError for a broken file. */
export function formOf(text: string, path: string): SettingsForm {
  const file: Inherited = parseFile(kindOfFile(path), text, path);
  const { agent = '', url = '', binding, protocol, timeout = '', headers = {}, auth, variables = {} } = file;
  return {
    agent,
    url,
    binding,
    protocol,
    timeout: String(timeout),
    headers: Object.entries(headers),
    auth,
    variables: Object.entries(variables).map(([name, value]) => [name, shownValue(value ?? '')]),
  };
}

/** `text` with what the form changed. Comments, and keys that the form does not show, stay. */
export function withForm(text: string, path: string, form: SettingsForm): string {
  const { json } = readYaml(text, path);
  const keysOf = (one: SettingsForm): object =>
    kindOfFile(path) === 'environment' ? environmentKeys(one, json) : settingsKeys(one);
  return patchYaml(text, path, keysOf(formOf(text, path)), keysOf(form));
}

/** The first thing that keeps the form from being saved. */
export function formProblem({ timeout, headers, variables }: SettingsForm): string | undefined {
  return timeoutProblem(timeout) ?? headers.map(headerNameProblem).find(Boolean) ?? variablesProblem(variables);
}

export function timeoutProblem(timeout: string): string | undefined {
  const seconds = Number(timeout);
  const fits = timeout.trim() === '' || (Number.isFinite(seconds) && seconds > 0);
  return fits ? undefined : 'The timeout must be a number of seconds above 0, such as 30.';
}

/** Why the rows cannot be saved as they are. */
export function variablesProblem(rows: VariableRow[]): string | undefined {
  const seen = new Set<string>();
  for (const [written, value] of rows) {
    const name = written.trim();
    if (name === '' && value === '') continue;
    if (name === '') return 'A variable has a value but no name.';
    if (!isVariableName(name))
      return `“${name}” is not a name: start with a letter, and use letters, digits, _, - and . only.`;
    if (seen.has(name)) return `The variable ${name} is there twice.`;
    seen.add(name);
  }
  return undefined;
}

/** Of two namesakes the first counts, so a new row that is half typed replaces no value. */
function variablesOf(rows: VariableRow[]): JsonObject | undefined {
  const values = new Map<string, Json>();
  for (const [written, value] of rows) {
    const name = written.trim();
    if (name && !values.has(name)) values.set(name, typedValue(value));
  }
  return unlessEmpty(Object.fromEntries(values));
}

function settingsKeys({ agent, url, binding, protocol, timeout, headers, auth, variables }: SettingsForm): object {
  const scopes = auth?.type === 'clientCredentials' ? auth.scopes?.filter(Boolean) : undefined;
  return {
    agent: agent.trim() || undefined,
    url: url.trim() || undefined,
    binding,
    protocol,
    timeout: timeout.trim() ? typedValue(timeout) : undefined,
    headers: unlessEmpty(headerMap(headers)),
    auth: auth?.type === 'none' ? 'none' : auth && { ...auth, scopes },
    variables: variablesOf(variables),
  };
}

/** A variable stays where the file has it: at the top level, or under `variables`. A new one joins the others. */
function environmentKeys({ variables: rows }: SettingsForm, file: JsonObject): object {
  const isFlat = !('variables' in file) && Object.keys(file).some((key) => key !== 'secrets');
  const nested = (file.variables ?? {}) as JsonObject;
  const isAtTop = ([name]: VariableRow): boolean =>
    !/^(secrets|variables)$/.test(name.trim()) &&
    (isFlat || (Object.hasOwn(file, name) && !Object.hasOwn(nested, name)));
  return { ...variablesOf(rows.filter(isAtTop)), variables: variablesOf(rows.filter((row) => !isAtTop(row))) };
}
