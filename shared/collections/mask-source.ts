import { isCredentialName, maskFields, urlFields } from '../masking/credential-fields';
import { LOST_CREDENTIAL, replaceCredentials } from './find-credentials';
import { kindOfFile } from './paths';
import { FileError } from './problem';
import { readYaml } from './read-yaml';
import { variablesIn } from './variables';
import { patchYaml } from './write-yaml';

const KEY = /(?<![\w-])([\w-]+)["']?:(?=\s|$)/g;

/** The credentials that are written out in a file. None while its YAML is broken. */
export function credentialsIn(text: string, path: string): string[] {
  const found: string[] = [];
  try {
    replaceCredentials(kindOfFile(path), readYaml(text, path).json, (value) => (found.push(value), value));
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
  }
  return found;
}

/** An edit of the file `base`, with a mask for each credential that the edit brought in, and all else as typed. */
export function maskSource(text: string, path: string, base: string): string {
  try {
    const { json } = readYaml(text, path);
    let old: Set<string> | undefined;
    const masked = replaceCredentials(kindOfFile(path), json, (value) =>
      (old ??= new Set(credentialsIn(base, path))).has(value) ? value : LOST_CREDENTIAL,
    );
    return patchYaml(text, path, json, masked);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return maskLines(text, new Set(base.split('\n')));
  }
}

/** Broken YAML has no structure to go by, so a line is masked from a credential's key to its end. */
function maskLines(text: string, old: Set<string>): string {
  let valueIndent = Infinity;
  const lines = text.split('\n').flatMap((line) => {
    const indent = line.search(/\S|$/);
    if (indent >= valueIndent && !old.has(line)) return [];
    const key = line.matchAll(KEY).find(([, name]) => holdsCredential(name!));
    const start = key ? key.index + key[0].length : line.length;
    const value = line.slice(start).trim();
    valueIndent = key && /^([|>].?)?$/.test(value) ? indent + 1 : Infinity;
    if (old.has(line)) return line;
    if (key && variablesIn(value).length === 0) return `${line.slice(0, start)} "${LOST_CREDENTIAL}"`;
    return line.replace(/https?:\/\/[^\s"']+/g, maskUrl);
  });
  return lines.join('\n');
}

function maskUrl(url: string): string {
  const literals = urlFields(url).filter(({ value }) => variablesIn(value).length === 0);
  return maskFields(url, literals);
}

function holdsCredential(key: string): boolean {
  return /^(value|cookie)$/i.test(key) || (isCredentialName(key) && !/^auth(entication)?$/.test(key));
}
