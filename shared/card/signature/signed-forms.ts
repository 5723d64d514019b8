import canonicalize from 'canonicalize';
import { isJsonObject, parseJson, type Json, type JsonObject } from '../../json/json';
import { TABLE_1_0 } from '../../protocol/generated/tables';
import type { FieldSpec } from '../../protocol/schema/table';
import { Located } from '../located';

/** One way in which a signer turns a card into bytes. */
export interface SignedForm {
  id: 'specification' | 'known-fields' | 'pruned' | 'escaped' | 'schemeless' | 'python-0.3' | 'as-received';
  name: string;
  payload: string;
  /** What the payload covers. A dropped list item leaves a hole, so that pointers still fit the card. */
  covered: Json | undefined;
}

/**
 * The forms that are met in practice, the specification's first. Each is worked out when it is first read, which throws
 * on a card that RFC 8785 cannot express, such as one with a lone surrogate.
 */
export function signedForms(cardText: string): SignedForm[] {
  const { signatures: _, ...card } = JSON.parse(cardText) as JsonObject;
  const read = (reading: Reading): JsonObject => withoutDefaults(card, 'AgentCard', reading);
  const known = once(() => read({ dropUnknown: true }));
  const pruned = once(() => prune(known()));
  // Python writes 5.0 and 1e-07 where RFC 8785 has 5 and 1e-7, in what it signs as in what it serves.
  const spelled = once(() => ({ ...(parseJson(cardText) as JsonObject), signatures: undefined }));
  const escaped = (): Covered => prune(withoutDefaults(spelled(), 'AgentCard', { dropUnknown: true }));
  const schemeless = (): Covered => prune({ ...known(), securitySchemes: undefined });
  return [
    form('specification', 'the specification’s form', () => read({})),
    form('specification', 'the specification’s form', () => read({ fillRequired: true })),
    form('as-received', 'the JSON as received, default values included', () => card),
    form('known-fields', 'the form that drops fields outside the 1.0 schema', known),
    form('pruned', 'the form of the JavaScript and Python SDKs, which drops every empty value', pruned),
    form(
      'escaped',
      'the Python SDK’s form, which escapes non-ASCII text and drops every empty value',
      pruned,
      asPython,
    ),
    form(
      'escaped',
      'the Python SDK’s form, which has its own spelling of numbers and drops every empty value',
      escaped,
      asPython,
    ),
    form('schemeless', 'the JavaScript SDK’s form for a typed card, which loses securitySchemes', schemeless),
    form('python-0.3', 'the form of the Python SDK for 0.3', () => prune(withoutPythonDefaults(spelled())), asPython),
  ];
}

type Covered = SignedForm['covered'];

function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}

function form(id: SignedForm['id'], name: string, cover: () => Covered, write = canonicalize): SignedForm {
  const covered = once(cover);
  const payload = once(() => write(withoutHoles(covered() ?? {}))!);
  return {
    id,
    name,
    get covered() {
      return covered();
    },
    get payload() {
      return payload();
    },
  };
}

/** As `json.dumps` with `sort_keys` writes it: in ASCII, and with numbers as they are spelled. */
function asPython(value: unknown): string {
  // An object lists its integer keys first, whatever their order. A proxy can list them sorted.
  const sorted = (_key: string, member: unknown): unknown =>
    isJsonObject(member) && !JSON.isRawJSON(member)
      ? new Proxy(member, { ownKeys: () => Object.keys(member).sort() })
      : member;
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, sorted).replace(/[\u007f-\uffff]/g, escape);
}

interface Reading {
  dropUnknown?: boolean;
  fillRequired?: boolean;
}

/** §8.4.1: a field that holds its default goes, unless it is required or declared `optional`. */
function withoutDefaults(message: JsonObject, type: string, reading: Reading): JsonObject {
  const fields = TABLE_1_0.messages[type]!;
  const rest = new Map(Object.entries(message));
  const kept: [string, Json | undefined][] = [];
  for (const [name, field] of Object.entries(fields)) {
    const key = rest.has(name) ? name : (field.protoName ?? name);
    const value = rest.get(key) ?? (field.required && reading.fillRequired ? defaultOf(field) : undefined);
    rest.delete(key);
    if (value === undefined || (!field.required && !field.presence && isDefault(value, field))) continue;
    const inner = (member: Json | undefined): Json | undefined =>
      isJsonObject(member) && field.type in TABLE_1_0.messages ? withoutDefaults(member, field.type, reading) : member;
    kept.push([name, field.list || field.map ? mapMembers(value, inner) : inner(value)]);
  }
  return Object.fromEntries(reading.dropUnknown ? kept : [...kept, ...rest]);
}

function defaultOf(field: FieldSpec): Json {
  if (field.list) return [];
  return field.type === 'string' && !field.map ? '' : {};
}

function isDefault(value: Json, field: FieldSpec): boolean {
  return field.list || field.map ? isEmpty(value) : value === '' || value === false;
}

function isEmpty(value: Json | undefined): boolean {
  if (value === undefined || value === null || value === '') return true;
  return typeof value === 'object' && Object.values(value).every((member) => member === undefined);
}

function mapMembers(value: Json | undefined, change: (member: Json | undefined) => Json | undefined): Json | undefined {
  if (Array.isArray(value)) return value.map(change) as Json[];
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, change(member)]));
}

function prune(value: Json | undefined): Json | undefined {
  const pruned = mapMembers(value, prune);
  return isEmpty(pruned) ? undefined : pruned;
}

function withoutHoles(value: Json | undefined): Json | undefined {
  return mapMembers(Array.isArray(value) ? value.filter((item) => item !== undefined) : value, withoutHoles);
}

function withoutPythonDefaults(card: JsonObject): JsonObject {
  return {
    ...card,
    protocolVersion: card.protocolVersion === '0.3.0' ? undefined : card.protocolVersion,
    preferredTransport: card.preferredTransport === 'JSONRPC' ? undefined : card.preferredTransport,
    securitySchemes: mapMembers(card.securitySchemes, (scheme) =>
      isJsonObject(scheme) ? { ...scheme, type: undefined } : scheme,
    ),
  };
}

/** The outermost places that `whole` has and `part` lacks. */
export function missingFrom(whole: Json | undefined, part: Json | undefined): Located[] {
  const compare = (at: Located, other: unknown): Located[] => {
    if (at.value === undefined) return [];
    if (other === undefined) return [at];
    if (Array.isArray(at.value)) return at.items.flatMap((item, index) => compare(item, (other as Json[])[index]));
    return at.entries.flatMap(([key, member]) => compare(member, new Located(other as Json).exactly(key).value));
  };
  return compare(new Located(whole), part ?? {});
}
