import { STATUS_TABLE, TABLE_0_3, TABLE_1_0 } from '../generated/tables';
import type { Dialect } from '../wire';
import { KIND_JSON_TABLE } from './kind-json-table';
import type { FieldSpec, SchemaTable } from './table';

export type FieldKind =
  'string' | 'bool' | 'int32' | 'bytes' | 'timestamp' | 'struct' | 'value' | 'any' | 'enum' | 'message';

export interface Field {
  /** The JSON name. */
  name: string;
  protoName: string;
  number: number;
  kind: FieldKind;
  list: boolean;
  map: boolean;
  required: boolean;
  presence: boolean;
  oneof: boolean;
  /** This field's place in a set of the fields of its shape. */
  bit: number;
  message: Shape | undefined;
  /** An enum's names in this dialect, by number. */
  values: readonly string[];
  /** The same names in 1.0. */
  modelValues: readonly string[];
}

/** One kind of object in one dialect, linked and indexed for walking. */
export interface Shape {
  name: string;
  dialect: Dialect;
  fields: Field[];
  byName: Map<string, Field>;
  byNumber: (Field | undefined)[];
  requiredBits: number;
  oneofBits: number;
}

// The 0.3 proto marks none of these, but 0.3§6 requires them on every transport.
const REQUIRED_BY_0_3_PROSE = new Set([
  'Task.id',
  'Task.status',
  'TaskStatus.state',
  'Message.messageId',
  'Message.role',
  'Artifact.artifactId',
  'TaskStatusUpdateEvent.taskId',
  'TaskStatusUpdateEvent.status',
  'TaskArtifactUpdateEvent.taskId',
  'TaskArtifactUpdateEvent.artifact',
]);

function link(table: SchemaTable, dialect: Dialect): Map<string, Shape> {
  const shapes = new Map<string, Shape>();
  for (const name of ['Empty', ...Object.keys(table.messages)]) {
    shapes.set(name, { name, dialect, fields: [], byName: new Map(), byNumber: [], requiredBits: 0, oneofBits: 0 });
  }
  const addField = (shape: Shape, name: string, spec: FieldSpec): void => {
    const message = shapes.get(spec.type);
    const values = table.enums[spec.type];
    const field: Field = {
      name,
      protoName: spec.protoName ?? name,
      number: spec.number ?? 0,
      kind: message ? 'message' : values ? 'enum' : (spec.type as FieldKind),
      list: spec.list ?? false,
      map: spec.map ?? false,
      required: spec.required ?? (dialect === '0.3-protojson' && REQUIRED_BY_0_3_PROSE.has(`${shape.name}.${name}`)),
      presence: spec.presence ?? false,
      oneof: spec.oneof !== undefined,
      bit: 1 << shape.fields.length,
      message,
      values: values ?? [],
      modelValues: TABLE_1_0.enums[spec.type] ?? [],
    };
    shape.fields.push(field);
    shape.byName.set(name, field);
    if (field.number) shape.byNumber[field.number] = field;
    if (field.required) shape.requiredBits |= field.bit;
    if (field.oneof) shape.oneofBits |= field.bit;
  };
  for (const [message, fields] of Object.entries(table.messages)) {
    for (const [name, spec] of Object.entries(fields)) addField(shapes.get(message)!, name, spec);
  }
  return shapes;
}

const TABLES = { '1.0': TABLE_1_0, '0.3-protojson': TABLE_0_3, '0.3-jsonrpc': KIND_JSON_TABLE, status: STATUS_TABLE };
const linked: Partial<Record<keyof typeof TABLES, Map<string, Shape>>> = {};

/** The shape with this message name, such as `AgentCard`. `status` is the google.rpc schema. */
export function shapeOf(schema: Dialect | 'status', name: string): Shape {
  const shape = (linked[schema] ??= link(TABLES[schema], schema === 'status' ? '1.0' : schema)).get(name);
  if (!shape) throw new Error(`The ${schema} schema has no ${name}.`);
  return shape;
}
