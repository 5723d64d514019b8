import { withCredentialsNamed } from '../../shared/collections/find-credentials';
import { kindOfFile } from '../../shared/collections/paths';
import { readYaml } from '../../shared/collections/read-yaml';
import { sameJson } from '../../shared/collections/same-json';
import { MASK } from '../../shared/masking/spellings';
import type { SourceData } from './open-tabs';

/** After a restart without a keychain, the edit from before the credential was typed. */
export function editedText({ text, textWithSecret }: SourceData): string {
  return textWithSecret === undefined || textWithSecret.startsWith(MASK) ? text : textWithSecret;
}

export function withEditedText({ path, textWithSecret }: SourceData, text: string): Partial<SourceData> {
  const isSecret = holdsCredential(text, path) ?? textWithSecret !== undefined;
  return isSecret ? { textWithSecret: text } : { text, textWithSecret: undefined };
}

/** Undefined while the YAML is broken. */
function holdsCredential(text: string, path: string): boolean | undefined {
  try {
    const { json } = readYaml(text, path);
    return !sameJson(
      json,
      withCredentialsNamed(kindOfFile(path), json, () => 'secret'),
    );
  } catch {
    return undefined;
  }
}
