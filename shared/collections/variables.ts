import { isJsonObject, type Json } from '../json/json';
import { UserError } from '../user-error';

const NAME = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_.-]{0,99}`;
const WHOLE_NAME = new RegExp(`^${NAME}$`, 'u');
/** `{{name}}`. A backslash before it makes it plain text, and two stand for one. */
const VARIABLE = new RegExp(String.raw`(?<!\\)(\\*)\{\{ {0,9}(\$?${NAME}) {0,9}\}\}`, 'gu');
export const ENV_NAME = /^[A-Za-z_]\w*$/;
const MAX_EXPANSION = 64 * 2 ** 20;
const MAX_STEPS = 200_000;

export const GENERATED: Record<string, { about: string; make(): Json }> = {
  $uuid: { about: 'a new UUID each time', make: () => crypto.randomUUID() },
  $isoTimestamp: { about: 'the time, in ISO 8601', make: () => new Date().toISOString() },
  $timestamp: { about: 'the time, in seconds since 1970', make: () => Math.floor(Date.now() / 1000) },
  $randomInt: { about: 'a number from 0 to 1000', make: () => Math.floor(Math.random() * 1001) },
};

export interface Variable {
  /** Absent for a secret that has no value yet. */
  value?: Json;
  /** Where it was set, such as the name of the environment. */
  source: string;
  secret?: boolean;
  /** The environment variable that the user chose for a secret. */
  variable?: string;
  /** Its value is never searched for variables, so an agent's reply cannot ask for a secret. */
  literal?: boolean;
}

export type Scope = Map<string, Variable>;

export function isVariableName(name: string): boolean {
  return WHOLE_NAME.test(name);
}

/** What was given as a variable's name may be the secret itself, so only short words in capitals are repeated. */
export function describeUnset(variable: string): string {
  const isName = variable.split('_').every((word) => /^[A-Z\d]{0,15}$/.test(word));
  return `the environment variable ${isName ? variable : 'named for it'} is empty or not set`;
}

export function variablesIn(text: string): { name: string; start: number; end: number }[] {
  if (!text.includes('{{')) return [];
  return [...text.matchAll(VARIABLE)]
    .filter(([, slashes]) => slashes!.length % 2 === 0)
    .map(({ 0: whole, 1: slashes, 2: name, index }) => ({
      name: name!,
      start: index + slashes!.length,
      end: index + whole.length,
    }));
}

/** Text that must be sent as it is, even where it looks like a variable. */
export function escapeVariables(text: string): string {
  return text.replace(VARIABLE, (whole, slashes: string) => `\\${slashes}${whole}`);
}

export function textOfValue(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** A copy with each string replaced. `key` is the name of the member that holds it. */
export function mapStrings<Value>(value: Value, change: (text: string, key: string) => unknown, key = ''): Value {
  if (typeof value === 'string') return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, key)) as Value;
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, mapStrings(item, change, name)]),
  ) as Value;
}

/** Fills variables into values that are already parsed, so no quote or line break in one can change a request's shape. */
export class Filler {
  readonly usedSecrets = new Set<string>();
  private readonly missing = new Set<string>();
  private size = 0;
  private steps = 0;

  constructor(private readonly scope: Scope) {}

  /** A string that is one variable and nothing else takes that variable's type. */
  json<Value>(value: Value, trail: string[] = []): Value {
    return mapStrings(value, (text) => {
      const [first] = variablesIn(text);
      const whole = first?.start === 0 && first.end === text.length;
      return whole ? this.lookUp(first.name, trail) : this.text(text, undefined, trail);
    });
  }

  /** Every string stays a string. */
  texts<Value>(value: Value): Value {
    return mapStrings(value, (text) => this.text(text));
  }

  text(text: string, encode = (value: string): string => value, trail: string[] = []): string {
    if (!text.includes('{{')) return text;
    return text.replace(VARIABLE, (whole, { length }: string, name: string) => {
      const meant = length % 2 === 1 ? whole.slice(length) : encode(textOfValue(this.lookUp(name, trail)));
      return '\\'.repeat(length >> 1) + meant;
    });
  }

  /** Throws if any variable so far had no value, and names them all. `details.secret` is one that has no source yet. */
  assertResolved(): void {
    if (this.missing.size === 0) return;
    const missing = [...this.missing].map((name) => ({ name, ...this.scope.get(name) }));
    const sentences = missing.map(({ name, secret, variable }) => {
      const why = variable ? `: ${describeUnset(variable)}` : '';
      return `The ${secret ? 'secret' : 'variable'} {{${name}}} has no value${why}.`;
    });
    const code = missing.some(({ secret }) => secret) ? 'missing-secret' : 'unresolved-variable';
    const sourceless = missing.find(({ secret, variable }) => secret && !variable);
    throw new UserError(sentences.join(' '), code, sourceless && { secret: sourceless.name });
  }

  private lookUp(name: string, trail: string[]): Json {
    if (Object.hasOwn(GENERATED, name)) return GENERATED[name]!.make();
    const { value, secret, literal } = this.scope.get(name) ?? {};
    if (value === undefined) this.missing.add(name);
    if (value === undefined) return `{{${name}}}`;
    if (trail.includes(name)) throw new UserError(`The variable {{${name}}} refers to itself.`, 'unresolved-variable');
    this.size += textOfValue(value).length;
    if (this.size > MAX_EXPANSION || ++this.steps > MAX_STEPS || trail.length > 20) {
      throw new UserError(`The variable {{${trail[0] ?? name}}} expands to too much text.`, 'unresolved-variable');
    }
    if (secret) this.usedSecrets.add(name);
    return secret || literal ? value : this.json(value, [...trail, name]);
  }
}
