import { quoted } from '../../format';
import { ExactNumber, isJsonObject, type Json, type JsonObject } from '../../json/json';
import { pointerStep } from '../../json/pointer';
import type { Report, RuleId } from '../../rules/finding';
import { DIALECT_LABELS, KIND_TAGS } from '../dialects';
import { upgrade } from '../upgrade';
import { meantField, respelledEnum, respelledField } from './near-miss';
import { shapeOf, type Field, type FieldKind, type Shape } from './shapes';
import { base64Fault, described, timestampFault } from './value-faults';

type Key = string | number;

const EXPECTED: Record<FieldKind, string> = {
  string: 'a string',
  bool: 'true or false',
  int32: 'a whole number',
  bytes: 'a base64 string',
  timestamp: 'an ISO 8601 string',
  struct: 'an object',
  value: 'JSON',
  any: 'an object',
  enum: 'a string',
  message: 'an object',
};

const SCHEME_SHAPES = new Map<Json | undefined, string>([
  ['apiKey', 'APIKeySecurityScheme'],
  ['http', 'HTTPAuthSecurityScheme'],
  ['oauth2', 'OAuth2SecurityScheme'],
  ['openIdConnect', 'OpenIdConnectSecurityScheme'],
  ['mutualTLS', 'MutualTlsSecurityScheme'],
]);

const CONTENT_SHAPES = new Set(['Part', 'File', 'FilePart']);
const IDENTIFIER = /^id$|Id$/;

/**
 * Checks an object as it was received and returns it with each known member of its schema type or absent. Messages,
 * tasks, events and push configs come back in 1.0 form; cards keep the form of their dialect. `value` is never changed,
 * and is itself returned when it needs no mending. `pointer` says where it sits in the JSON as received.
 */
export function checkShape(value: JsonObject, shape: Shape, report: Report, pointer = ''): JsonObject {
  return new Walk(report, pointer).object(value, shape);
}

class Walk {
  private readonly path: Key[] = [];
  private habits: Set<RuleId> | undefined;

  constructor(
    private readonly report: Report,
    private readonly root: string,
  ) {}

  object(value: JsonObject, declared: Shape): JsonObject {
    const shape = this.actualShape(value, declared);
    let result = value;
    let seen = 0;
    for (const key in value) {
      const member = value[key];
      const field = shape.byName.get(key) ?? this.strayMember(value, shape, key);
      if (field === 'keep') continue;
      let read: Json | undefined;
      // ProtoJSON reads null as "not set", except in a field that takes any JSON.
      if (field !== 'drop' && member !== undefined && (member !== null || field.kind === 'value')) {
        seen |= field.bit;
        read = this.member(member, field, shape, key);
        if (read === member && field.name === key) continue;
      } else if (field !== 'drop' && member === null) this.nullMember(field, shape, key);
      if (result === value) result = { ...value };
      if (field === 'drop' || read === undefined || field.name !== key) delete result[key];
      if (field !== 'drop' && read !== undefined) result[field.name] = read;
    }
    if ((seen & shape.requiredBits) !== shape.requiredBits) this.missingMembers(shape, seen);
    if (shape.oneofBits !== 0) this.countContent(shape, seen & shape.oneofBits);
    if (shape.dialect === '1.0') return result;
    if (shape.dialect === '0.3-jsonrpc') this.checkKind(result, shape);
    return upgrade(result, shape);
  }

  private actualShape(value: JsonObject, shape: Shape): Shape {
    if (shape.name === 'Part') return this.partShape(value, shape);
    if (shape.name !== 'SecurityScheme' || shape.dialect !== '0.3-jsonrpc') return shape;
    return shapeOf(shape.dialect, SCHEME_SHAPES.get(value.type) ?? shape.name);
  }

  /** File parts differ most between dialects, so one in the wrong form is read in its own. */
  private partShape({ file, raw, url, text }: JsonObject, shape: Shape): Shape {
    let dialect = shape.dialect;
    if (dialect !== '1.0') {
      if (file === undefined && text === undefined && (raw !== undefined || url !== undefined)) dialect = '1.0';
    } else if (isJsonObject(file) && raw === undefined && url === undefined) {
      dialect = 'fileWithBytes' in file || 'fileWithUri' in file ? '0.3-protojson' : '0.3-jsonrpc';
    }
    if (dialect === shape.dialect) return shape;
    const [found, expected] = [DIALECT_LABELS[dialect], DIALECT_LABELS[shape.dialect]];
    this.habit('version/wrong-dialect', `A file part has the form of ${found}, not of ${expected}.`);
    return shapeOf(dialect, 'Part');
  }

  private member(value: Json, field: Field, shape: Shape, key: string): Json | undefined {
    if (!field.list && !field.map) return this.single(value, field, shape, key);
    if (field.list ? !Array.isArray(value) : !isJsonObject(value)) {
      this.wrongType(value, `${shape.name}.${field.name}`, field.list ? 'a list' : 'an object', key);
      const fitsAsItem = field.kind === 'message' ? isJsonObject(value) : typeof value === field.kind;
      return field.list && fitsAsItem ? [this.single(value, field, shape, key)!] : undefined;
    }
    this.path.push(key);
    const read = Array.isArray(value) ? this.list(value, field, shape) : this.map(value as JsonObject, field, shape);
    this.path.pop();
    return read;
  }

  private list(items: Json[], field: Field, shape: Shape): Json[] {
    if (items.length === 0 && field.name === 'parts' && shape.dialect === '1.0') {
      this.fault('part/empty-list', `${shape.name}.parts is empty; it needs at least one part.`);
    }
    let result = items;
    for (let index = 0; index < items.length; index++) {
      const read = this.single(items[index]!, field, shape, index);
      if (result === items && read !== items[index]) result = items.slice(0, index);
      if (result !== items && read !== undefined) result.push(read);
    }
    return result;
  }

  private map(entries: JsonObject, field: Field, shape: Shape): JsonObject {
    const read = Object.keys(entries).map((key) => [key, this.single(entries[key]!, field, shape, key)] as const);
    if (read.every(([key, value]) => value === entries[key])) return entries;
    return Object.fromEntries(read.filter(([, value]) => value !== undefined));
  }

  private single(value: Json, field: Field, shape: Shape, key: Key): Json | undefined {
    switch (field.kind) {
      case 'string':
        if (typeof value !== 'string') break;
        if (value === '' && field.required && shape.dialect === '1.0' && IDENTIFIER.test(field.name)) {
          this.fault('data/required-field', `${shape.name}.${field.name} is required, but it is empty.`, key);
        }
        return value;
      case 'message': {
        if (!isJsonObject(value)) break;
        this.path.push(key);
        const read = this.object(value, field.message!);
        this.path.pop();
        return read;
      }
      case 'bool':
        if (typeof value === 'boolean') return value;
        break;
      case 'enum':
        return this.enumValue(value, field, shape, key);
      case 'timestamp': {
        if (typeof value !== 'string') break;
        const fault = timestampFault(value, shape.dialect);
        // The value is left out of the sentence so that the same fault in every event counts as one.
        if (fault) this.fault('data/timestamp-format', `${shape.name}.${field.name} ${fault}.`, key);
        return value;
      }
      case 'bytes': {
        if (typeof value !== 'string') break;
        const fault = base64Fault(value);
        if (fault) this.fault('part/bad-base64', `${shape.name}.${field.name} is not base64: ${fault}.`, key);
        return value;
      }
      case 'int32': {
        const isQuotedNumber = typeof value === 'string' && value !== '' && shape.dialect !== '0.3-jsonrpc';
        const isNumber = typeof value === 'number' || value instanceof ExactNumber || isQuotedNumber;
        if (isNumber && Number.isInteger(Number(value))) return Number(value);
        break;
      }
      case 'value':
        return value;
      default:
        if (isJsonObject(value)) return value;
    }
    const subject = `${field.list || field.map ? 'An item of ' : ''}${shape.name}.${field.name}`;
    this.wrongType(value, subject, EXPECTED[field.kind], key);
    return this.salvage(value, field);
  }

  /** What a value of the wrong type plainly stands for, so that the events around it still fit together. */
  private salvage(value: Json, field: Field): Json | undefined {
    if (field.kind === 'string' && (typeof value === 'number' || value instanceof ExactNumber)) return String(value);
    if (typeof value !== 'string') return undefined;
    if (field.message?.name === 'Part') return { text: value };
    if (field.message?.name === 'Message') return { parts: [{ text: value }] };
    const state = field.message?.byName.get('state');
    return state && { state: state.modelValues[respelledEnum(state, value)] };
  }

  private enumValue(value: Json, field: Field, shape: Shape, key: Key): string | undefined {
    let number = value === '' ? -1 : field.values.indexOf(value as string);
    if (number >= 0) return field.modelValues[number];
    if (typeof value === 'string') number = respelledEnum(field, value);
    else if (typeof value === 'number') number = value;
    const advice = field.values[number]
      ? `${DIALECT_LABELS[shape.dialect]} writes it as "${field.values[number]}"`
      : `it must be one of ${field.values.slice(1).join(', ')}`;
    const written = typeof value === 'string' ? quoted(value) : described(value);
    this.fault('data/bad-enum', `${shape.name}.${field.name} is ${written}; ${advice}.`, key);
    return field.modelValues[number];
  }

  private strayMember(object: JsonObject, shape: Shape, key: string): Field | 'keep' | 'drop' {
    if (object[key] === undefined) return 'drop';
    if (shape.dialect === '1.0' && (key === 'kind' || key === 'final')) {
      this.habit('data/legacy-member', `${shape.name} has "${key}", which 1.0 removed.`, key);
      return 'drop';
    }
    const respelled = respelledField(shape, key);
    if (respelled) {
      if (respelled.name in object) return 'drop';
      // 0.3 has no rule on letter case, and ProtoJSON parsers take a field's name in the .proto file too.
      if (shape.dialect === '0.3-protojson' && key === respelled.protoName) return respelled;
      this.habit('data/not-camel-case', `${shape.name} has ${quoted(key)} where the name is "${respelled.name}".`, key);
      return respelled;
    }
    const meant = meantField(shape, key, object);
    const hasNoContent = meant?.oneof && !shape.fields.some(({ oneof, name }) => oneof && name in object);
    if (meant && (meant.required || hasNoContent || meant.name === 'content')) {
      const message = `${shape.name} has no "${meant.name}". Did you mean that by ${quoted(key)}?`;
      if (meant.name === 'kind') this.habit('data/kind-missing', message, key);
      else this.fault(meant.oneof ? 'part/content-count' : 'data/required-field', message, key);
      return meant;
    }
    const hint = meant && !meant.oneof ? ` Did you mean "${meant.name}"?` : '';
    this.fault('data/unknown-field', `${shape.name} has ${quoted(key)}, which is not in the schema.${hint}`, key);
    // In 0.3 a stray key may be a 1.0 name, which must not reach the model unchecked.
    return shape.dialect === '1.0' || shape.name === 'DataPart' || shape.name.startsWith('Agent') ? 'keep' : 'drop';
  }

  /** A required member or a part's content that is null is reported as missing. */
  private nullMember({ required, oneof }: Field, { dialect }: Shape, key: string): void {
    if (dialect !== '0.3-jsonrpc' || required || oneof) return;
    this.habit('data/null-member', 'An optional member is null, where it should be left out.', key);
  }

  private missingMembers(shape: Shape, seen: number): void {
    for (const { name, bit, required } of shape.fields) {
      if (!required || seen & bit) continue;
      if (name === 'kind') this.habit('data/kind-missing', `${shape.name} has no "kind".`, name);
      else if (shape.name === 'ListTasksResponse')
        this.habit('list/response-field', `The page has no "${name}".`, name);
      else this.fault('data/required-field', `${shape.name} has no "${name}", which is required.`, name);
    }
  }

  private countContent(shape: Shape, present: number): void {
    if ((present !== 0 && (present & (present - 1)) === 0) || !CONTENT_SHAPES.has(shape.name)) return;
    const names = shape.fields.filter(({ bit }) => bit & (present || shape.oneofBits)).map(({ name }) => `"${name}"`);
    const found = present ? `${names.join(' and ')} together` : `none of ${names.join(', ')}`;
    this.fault('part/content-count', `${shape.name} has ${found}; it needs exactly one.`);
  }

  private checkKind(object: JsonObject, shape: Shape): void {
    if (typeof object.kind !== 'string') return;
    const expected = shape.name === 'Part' ? partKind(object) : KIND_TAGS[shape.name];
    if (expected === undefined || object.kind === expected) return;
    this.habit('data/kind-missing', `${shape.name}.kind is ${quoted(object.kind)}; it must be "${expected}".`, 'kind');
  }

  private wrongType(value: Json, subject: string, expected: string, key: Key): void {
    const found = typeof value === 'string' ? 'a string' : described(value).replace(/^the number.*/, 'a number');
    this.fault('data/wrong-type', `${subject} is ${found}; it must be ${expected}.`, key);
  }

  /** A fault of the serializer shows in every object, but has one cause. */
  private habit(rule: RuleId, message: string, key?: Key): void {
    if (this.habits?.has(rule)) return;
    (this.habits ??= new Set()).add(rule);
    this.fault(rule, message, key);
  }

  private fault(rule: RuleId, message: string, key?: Key): void {
    const steps = key === undefined ? this.path : [...this.path, key];
    this.report(rule, message, this.root + steps.map(pointerStep).join(''));
  }
}

function partKind(part: JsonObject): string | undefined {
  if (part[part.kind as string] !== undefined) return undefined;
  return ['text', 'file', 'data'].find((name) => name in part);
}
