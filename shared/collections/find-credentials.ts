import { ExactNumber, isJsonObject, type Json, type JsonObject } from '../json/json';
import { headerFields, isCredentialName, urlFields } from '../masking/credential-fields';
import type { SecretField } from '../masking/mask-report';
import { MASK } from '../masking/spellings';
import type { FileKind } from './file-schemas';
import { isVariableName, mapStrings, variablesIn } from './variables';

/** Stores a credential and gives the name of its secret. `hint` says where it stood. */
export type NameSecret = (value: string, hint: string) => string;

/** Gives the text to write in a credential's place. */
type Replace = (value: string, hint: string) => string;

/** Stands for a credential whose value is not known. */
export const LOST_CREDENTIAL = MASK.repeat(8);

const AUTH_SECRET = /^(token|password|value|clientSecret)$/;
/** Narrower than the names of credentials, which take in `tokenLimit: 4096`. */
const SECRET_EVEN_AS_NUMBER = /(password|secret|api[-_]?key)$/i;

/** To YAML, a password of digits is a number. */
function withDigitsAsText(members: Json | undefined, isSecret: (key: string) => boolean): Json | undefined {
  if (!isJsonObject(members)) return members;
  return Object.fromEntries(
    Object.entries(members).map(([key, value]) => {
      if (isJsonObject(value)) return [key, withDigitsAsText(value, isSecret)];
      return [
        key,
        (typeof value === 'number' || value instanceof ExactNumber) && isSecret(key) ? String(value) : value,
      ];
    }),
  );
}

export function isLostCredential(value: string): boolean {
  return value.replaceAll(MASK, '') === '';
}

function replaceInSettings<File extends object>(file: File, replace: Replace): File {
  const named = (value: string, hint: string): string =>
    value.trim() === '' || variablesIn(value).length > 0 ? value : replace(value, hint);
  const inFields = (text: string, fields: SecretField[], hint: string): string =>
    fields.reduceRight((rest, { start, end, value }) => {
      const replacement = named(value, hint);
      return replacement === value ? rest : rest.slice(0, start) + replacement + rest.slice(end);
    }, text);
  const inUrl = <Value>(url: Value): Value => mapStrings(url, (text) => inFields(text, urlFields(text), 'apiKey'));
  const inHeaders = <Value>(headers: Value): Value =>
    mapStrings(headers, (value, name) =>
      inFields(value, headerFields([name, value]), /^authorization$/i.test(name) ? 'token' : name),
    );
  const inPushConfig = <Value>(config: Value): Value =>
    mapStrings(config, (value, key) => {
      if (key === 'url') return inUrl(value);
      return key === 'token' || key === 'credentials' ? named(value, 'pushToken') : value;
    });

  const { agent, url, headers, auth, params, wire, variables } = file as JsonObject;
  const changed: JsonObject = {
    agent: inUrl(agent),
    url: inUrl(url),
    headers: inHeaders(withDigitsAsText(headers, isCredentialName)),
    auth: mapStrings(
      withDigitsAsText(auth, (key) => AUTH_SECRET.test(key)),
      (value, key) => (AUTH_SECRET.test(key) ? named(value, key === 'value' ? 'apiKey' : key) : value),
    ),
    variables: mapStrings(
      withDigitsAsText(variables, (key) => SECRET_EVEN_AS_NUMBER.test(key)),
      (value, key) => (isCredentialName(key) ? named(value, `${key}Secret`) : value),
    ),
  };
  if (isJsonObject(params)) {
    const { message, configuration } = params;
    changed.params = message ? { ...params, configuration: inPushConfig(configuration) } : inPushConfig(params);
  }
  if (isJsonObject(wire)) {
    const body = String(wire.body).replace(
      /("(?:token|credentials)"\s*:\s*")([^"\\]+)/g,
      (_whole, key: string, value: string) => key + named(value, 'pushToken'),
    );
    changed.wire = { ...wire, url: inUrl(wire.url), headers: inHeaders(wire.headers), body };
  }
  return { ...file, ...Object.fromEntries(Object.entries(changed).filter(([, value]) => value !== undefined)) };
}

/** A copy of a file with each literal credential replaced. An environment's variables may stand at its top level. */
export function replaceCredentials<File extends object>(kind: FileKind, file: File, replace: Replace): File {
  if (kind !== 'environment') return replaceInSettings(file, replace);
  const { secrets, ...variables } = file as JsonObject;
  return { ...file, ...replaceInSettings({ variables }, replace).variables, secrets };
}

/** A copy of a file in which each literal credential is a `{{secret}}`. */
export function withCredentialsNamed<File extends object>(kind: FileKind, file: File, nameSecret: NameSecret): File {
  return replaceCredentials(kind, file, (value, hint) => `{{${nameSecret(value, hint)}}}`);
}

/** A token or key that was left empty is one that is still to come. An empty password can be meant. */
export function withEmptyAuthLost<File extends object>(file: File): File {
  const { auth } = file as JsonObject;
  if (!isJsonObject(auth) || (auth.type !== 'bearer' && auth.type !== 'apiKey')) return file;
  const key = auth.type === 'bearer' ? 'token' : 'value';
  return String(auth[key]).trim() === '' ? { ...file, auth: { ...auth, [key]: LOST_CREDENTIAL } } : file;
}

/** For an export, which can hold no value: a variable in its place, and a line that says so. */
export function leavingOut(note: (line: string) => void): NameSecret {
  return (_value, hint) => {
    const name = isVariableName(hint) ? hint : 'secret';
    note(`A credential written out in the file was replaced by {{${name}}}.`);
    return name;
  };
}
