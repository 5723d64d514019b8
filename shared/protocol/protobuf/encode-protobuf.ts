import { base64Decode, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { quoted } from '../../format';
import { ExactNumber, isJsonObject, type Json, type JsonObject } from '../../json/json';
import { UserError } from '../../user-error';
import { MAX_NESTING, TOO_DEEP } from '../json-body';
import { meantField, respelledField } from '../schema/near-miss';
import { shapeOf, type Field, type Shape } from '../schema/shapes';
import { base64Fault, described, timestampFault } from '../schema/value-faults';

const { Varint, LengthDelimited, Bit64 } = WireType;

/** ProtoJSON as a protobuf message. Whatever protobuf has no place for is refused by name, never dropped. */
export function encodeProtobuf(json: JsonObject, shape: Shape): Uint8Array {
  const writer = new BinaryWriter();
  writeMessage(writer, json, shape, '');
  return writer.finish();
}

function refuse(pointer: string, reason: string): never {
  throw new UserError(`gRPC cannot carry this request: ${pointer} ${reason}.`, 'usage', { pointer });
}

function nested(writer: BinaryWriter, number: number, writeMembers: () => void): void {
  writer.tag(number, LengthDelimited).fork();
  writeMembers();
  writer.join();
}

function writeEntries(
  writer: BinaryWriter,
  number: number,
  map: JsonObject,
  write: (value: Json, key: string) => void,
): void {
  for (const [key, value] of Object.entries(map)) {
    if (value === undefined) continue;
    nested(writer, number, () => {
      writer.tag(1, LengthDelimited).string(key);
      write(value, key);
    });
  }
}

function writeMessage(writer: BinaryWriter, json: JsonObject, shape: Shape, pointer: string): void {
  let chosen: Field | undefined;
  for (const [key, value] of Object.entries(json)) {
    if (value === undefined) continue;
    const at = `${pointer}/${key}`;
    const field = shape.byName.get(key) ?? shape.fields.find(({ protoName }) => protoName === key);
    if (!field) {
      const meant = respelledField(shape, key) ?? meantField(shape, key, json);
      refuse(at, `is not a field of ${shape.name}${meant ? ` (did you mean "${meant.name}"?)` : ''}`);
    }
    if (value === null && field.kind !== 'value') continue;
    if (field.oneof && chosen) refuse(pointer, `has both "${chosen.name}" and "${key}", and protobuf keeps only one`);
    if (field.oneof) chosen = field;
    if (field.list) {
      if (!Array.isArray(value)) refuse(at, `is ${described(value)}, not a list`);
      value.forEach((item, index) => writeField(writer, field.number, item, field, `${at}/${index}`));
    } else if (field.map) {
      const write = (item: Json, name: string): void => writeField(writer, 2, item, field, `${at}/${name}`);
      writeEntries(writer, field.number, objectAt(value, at), write);
    } else {
      writeField(writer, field.number, value, field, at);
    }
  }
}

function objectAt(value: Json, pointer: string): JsonObject {
  return isJsonObject(value) ? value : refuse(pointer, `is ${described(value)}, not an object`);
}

function stringAt(value: Json, pointer: string): string {
  return typeof value === 'string' ? value : refuse(pointer, `is ${described(value)}, not a string`);
}

function int32At(value: Json, pointer: string): number {
  const isNumeric = typeof value === 'number' || value instanceof ExactNumber || (typeof value === 'string' && value);
  const number = isNumeric ? Number(value) : NaN;
  return (number | 0) === number ? number : refuse(pointer, `is ${described(value)}, not a 32-bit whole number`);
}

function writeField(writer: BinaryWriter, number: number, value: Json, field: Field, at: string): void {
  switch (field.kind) {
    case 'string':
      return void writer.tag(number, LengthDelimited).string(stringAt(value, at));
    case 'bool':
      if (typeof value !== 'boolean') refuse(at, `is ${described(value)}, not true or false`);
      return void writer.tag(number, Varint).bool(value);
    case 'int32':
      return void writer.tag(number, Varint).int32(int32At(value, at));
    case 'enum': {
      if (typeof value !== 'string') return void writer.tag(number, Varint).int32(int32At(value, at));
      if (!field.values.includes(value)) refuse(at, `is ${quoted(value)}, not one of ${field.values.join(', ')}`);
      return void writer.tag(number, Varint).int32(field.values.indexOf(value));
    }
    case 'bytes':
      return void writer.tag(number, LengthDelimited).bytes(bytesAt(value, at));
    case 'timestamp':
      return nested(writer, number, () => writeTimestamp(writer, stringAt(value, at), at));
    case 'struct':
      return writeStruct(writer, number, objectAt(value, at), at, 0);
    case 'value':
      return writeValue(writer, number, value, at, 0);
    case 'any':
      return nested(writer, number, () => writeAny(writer, objectAt(value, at), at));
    case 'message':
      return nested(writer, number, () => writeMessage(writer, objectAt(value, at), field.message!, at));
  }
}

function bytesAt(value: Json, pointer: string): Uint8Array {
  const text = stringAt(value, pointer);
  const fault = base64Fault(text);
  return fault ? refuse(pointer, `is not base64: ${fault}`) : base64Decode(text);
}

function writeTimestamp(writer: BinaryWriter, text: string, pointer: string): void {
  const fault = timestampFault(text, '0.3-protojson');
  const seconds = Date.parse(text.replace(/\.\d+/, '')) / 1000;
  if (fault || Number.isNaN(seconds)) refuse(pointer, fault ?? 'is not a real time');
  writer.tag(1, Varint).int64(seconds);
  writer.tag(2, Varint).int32(Number((/\.(\d+)/.exec(text)?.[1] ?? '').padEnd(9, '0')));
}

function writeAny(writer: BinaryWriter, { '@type': type, ...members }: JsonObject, pointer: string): void {
  const url = stringAt(type ?? null, pointer);
  writer.tag(1, LengthDelimited).string(url);
  nested(writer, 2, () => writeMessage(writer, members, shapeOf('status', url.split('.').at(-1)!), pointer));
}

function writeStruct(writer: BinaryWriter, number: number, struct: JsonObject, pointer: string, depth: number): void {
  nested(writer, number, () =>
    writeEntries(writer, 1, struct, (value) => writeValue(writer, 2, value, pointer, depth)),
  );
}

function writeValue(writer: BinaryWriter, number: number, value: Json, pointer: string, depth: number): void {
  if (depth >= MAX_NESTING) refuse(pointer, TOO_DEEP);
  nested(writer, number, () => {
    if (value === null) writer.tag(1, Varint).int32(0);
    else if (typeof value === 'string') writer.tag(3, LengthDelimited).string(value);
    else if (typeof value === 'boolean') writer.tag(4, Varint).bool(value);
    else if (isJsonObject(value)) writeStruct(writer, 5, value, pointer, depth + 1);
    else if (!Array.isArray(value)) writer.tag(2, Bit64).double(Number(value));
    else nested(writer, 6, () => value.forEach((item) => writeValue(writer, 1, item, pointer, depth + 1)));
  });
}
