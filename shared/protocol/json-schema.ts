import type { JsonObject } from '../json/json';
import { FIELD_HELP } from './generated/field-help';
import { ROUTES } from './operations';
import { shapeOf, type Field, type FieldKind, type Shape } from './schema/shapes';
import type { Operation } from './wire';

const SCALARS: Record<Exclude<FieldKind, 'enum' | 'message'>, JsonObject> = {
  string: { type: 'string' },
  bool: { type: 'boolean' },
  int32: { type: 'integer' },
  bytes: { type: 'string', contentEncoding: 'base64' },
  timestamp: { type: 'string', format: 'date-time' },
  struct: { type: 'object' },
  any: { type: 'object' },
  value: {},
};

const FILLED_IN = new Set(['Message.messageId', 'Message.role']);

/** A self-contained draft-07 schema, with help texts, of an operation's 1.0 params or of a 1.0 card. */
export function jsonSchemaFor(subject: Operation | 'AgentCard'): JsonObject {
  const name = subject === 'AgentCard' ? subject : ROUTES['1.0'][subject]!.request;
  return { $schema: 'http://json-schema.org/draft-07/schema#', title: name, ...objectSchema(shapeOf('1.0', name)) };
}

function objectSchema(shape: Shape): JsonObject {
  const namesOf = (wanted: (field: Field) => boolean): string[] => shape.fields.filter(wanted).map(({ name }) => name);
  const required = namesOf((field) => field.required && !FILLED_IN.has(`${shape.name}.${field.name}`));
  const choices = namesOf((field) => field.oneof).map((name) => ({ required: [name] }));
  return {
    type: 'object',
    properties: Object.fromEntries(shape.fields.map((field) => [field.name, memberSchema(shape, field)])),
    additionalProperties: false,
    ...(required.length > 0 && { required }),
    ...(choices.length > 0 && { oneOf: choices }),
  };
}

function memberSchema(shape: Shape, field: Field): JsonObject {
  const path = `${shape.name}.${field.name}`;
  const help = FIELD_HELP[path];
  const about = help ? { description: FILLED_IN.has(path) ? `${help} Filled in when absent.` : help } : {};
  const item = itemSchema(field);
  if (field.list) return { ...about, type: 'array', items: item, ...(field.required && { minItems: 1 }) };
  return field.map ? { ...about, type: 'object', additionalProperties: item } : { ...about, ...item };
}

// No A2A object contains itself, so nested schemas can stand in place and the result can be embedded anywhere.
function itemSchema({ kind, message, values }: Field): JsonObject {
  if (kind === 'message') return objectSchema(message!);
  return kind === 'enum' ? { type: 'string', enum: values.slice(1) } : SCALARS[kind];
}
