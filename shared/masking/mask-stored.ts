import { isJsonObject, parseJson, type Json, type JsonObject } from '../json/json';
import { headerFields, isCredentialName, maskFields, urlFields } from './credential-fields';
import type { SecretField } from './mask-report';
import type { SecretSet } from './secret-set';
import { MASK } from './spellings';

// Outside headers and URLs, a member called `key` or `auth` is more often structure than a secret.
const SECRET_MEMBER = /^(credentials|password|passphrase|api_?key)$|(?<!page_?)token$|secret$/i;
// In text that is being typed, and so is not JSON yet.
const SECRET_MEMBER_TEXT =
  /("(?:credentials|password|(?:access_?|refresh_?)?token|client_?secret)"\s*:\s*")([^"\n]+)/gi;
// Quotes stay, since a draft may be YAML.
const HEADER_LINE = /^(authorization|cookie|\w+-[\w-]+)(:[ \t]*["']?)(.+?)(?=["']?$)/gim;

/** A reference to a collection's variable is no secret. */
const isReference = (value: string): boolean => /^\{\{[^{}]+\}\}$/.test(value);
const maskWhole = (value: string): string => (isReference(value) ? value : MASK.repeat(value.length));
const maskLiterals = (text: string, fields: SecretField[]): string =>
  maskFields(
    text,
    fields.filter(({ value }) => !isReference(value)),
  );
const maskHeader = (name: string, value: string): string => maskLiterals(value, headerFields([name, value]));

function maskString(text: string): string {
  if (/^https?:\/\/\S+$/.test(text)) return maskLiterals(text, urlFields(text));
  if (!/^\s*[[{]/.test(text))
    return text.replace(
      HEADER_LINE,
      (_, name: string, gap: string, value: string) => name + gap + maskHeader(name, value),
    );
  try {
    const value = parseJson(text);
    const masked = JSON.stringify(maskValue(value));
    return masked === JSON.stringify(value)
      ? text
      : text.includes('\n')
        ? JSON.stringify(parseJson(masked), null, 2)
        : masked;
  } catch {
    return text.replace(SECRET_MEMBER_TEXT, (_, name: string, value: string) => name + maskWhole(value));
  }
}

function maskHeaderRow(row: Json): Json {
  const [name, value] = Array.isArray(row) ? row : [];
  return typeof name === 'string' && typeof value === 'string'
    ? (row as Json[]).with(1, maskHeader(name, value))
    : maskValue(row);
}

function maskMember(owner: JsonObject, key: string, value: Json): Json {
  if (Array.isArray(value) && /headers$/i.test(key)) return value.map(maskHeaderRow);
  if (typeof value !== 'string') return maskValue(value);
  if (SECRET_MEMBER.test(key) || (key === 'value' && owner.type === 'apiKey')) return maskWhole(value);
  const name = key === 'value' ? (owner.name ?? owner.key) : key;
  const isHeader = typeof name === 'string' && (key === 'value' || /-|^(cookie|authorization)$/i.test(name));
  return isHeader && (isCredentialName(name) || /^cookie$/i.test(name)) ? maskHeader(name, value) : maskString(value);
}

function maskValue(value: Json): Json {
  if (typeof value === 'string') return maskString(value);
  if (Array.isArray(value)) return value.map(maskValue);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, maskMember(value, key, member ?? null)]),
  );
}

/**
 * Masks a draft or other saved state: known secrets, and whatever stands in a credential's place in headers, URLs and
 * JSON at any depth. It learns nothing, because a draft holds every prefix of a secret while that is typed.
 */
export function maskStored(text: string, secrets: SecretSet): string {
  return secrets.maskText(maskString(text));
}
