import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import type { Json, JsonObject } from '../../json/json';
import { messageOf } from '../../user-error';
import { MAX_NESTING, TOO_DEEP, type Body } from '../json-body';
import { shapeOf, type Field, type Shape } from '../schema/shapes';

const DETAIL_TYPE = /\/google\.rpc\.(ErrorInfo|BadRequest)$/;

/** A protobuf message as ProtoJSON, read in one pass with no message objects in between. */
export function readProtobuf(bytes: Uint8Array, shape: Shape): Body {
  try {
    return { json: new Decoder(bytes).message(shape, bytes.length) };
  } catch (error) {
    const reason = messageOf(error);
    return { fault: reason === TOO_DEEP ? reason : `is not a protobuf ${shape.name} (${reason})` };
  }
}

class Decoder {
  private readonly reader: BinaryReader;
  private depth = 0;

  constructor(bytes: Uint8Array) {
    this.reader = new BinaryReader(bytes);
  }

  message(shape: Shape, end: number): JsonObject {
    const result: JsonObject = {};
    while (this.hasMore(end)) {
      const tag = this.reader.uint32();
      const field = shape.byNumber[tag >>> 3];
      if (!field) {
        this.skip(tag);
        continue;
      }
      const isVarint = field.kind === 'bool' || field.kind === 'int32' || field.kind === 'enum';
      if ((tag & 7) !== (isVarint ? WireType.Varint : WireType.LengthDelimited)) {
        throw new Error(`field ${field.number} of ${shape.name}, ${field.name}, has the wrong wire type`);
      }
      if (field.list) ((result[field.name] ??= []) as Json[]).push(this.single(field));
      else if (field.map) this.entry((result[field.name] ??= {}) as JsonObject, () => this.single(field), '');
      else result[field.name] = this.single(field);
    }
    return result;
  }

  private single(field: Field): Json {
    const { reader } = this;
    switch (field.kind) {
      case 'string':
        return reader.string(true);
      case 'message':
        return this.message(field.message!, this.end());
      case 'bool':
        return reader.bool();
      case 'int32':
        return reader.int32();
      case 'enum': {
        const number = reader.int32();
        return field.values[number] ?? number;
      }
      case 'bytes':
        return reader.bytes().toBase64();
      case 'timestamp':
        return this.timestamp();
      case 'struct':
        return this.struct();
      case 'value':
        return this.value();
      case 'any':
        return this.any();
    }
  }

  private timestamp(): string {
    let [seconds, nanos] = [0, 0];
    for (const end = this.end(); this.hasMore(end);) {
      const tag = this.reader.uint32();
      if (tag === 8) seconds = Number(this.reader.int64());
      else if (tag === 16) nanos = this.reader.int32();
      else this.skip(tag);
    }
    const time = new Date(seconds * 1000);
    if (Number.isNaN(time.getTime())) return `${seconds} seconds`;
    const fraction = `.${String(nanos).padStart(9, '0')}`.replace(/\.0{9}$|(?:000)+$/, '');
    return `${time.toISOString().slice(0, -5)}${fraction}Z`;
  }

  private struct(): JsonObject {
    const result: JsonObject = {};
    this.items(() => this.entry(result, () => this.value(), null));
    return result;
  }

  private value(): Json {
    if (++this.depth > MAX_NESTING) throw new Error(TOO_DEEP);
    const { reader } = this;
    let result: Json = null;
    for (const end = this.end(); this.hasMore(end);) {
      const tag = reader.uint32();
      if (tag === 17) result = jsonNumber(reader.double());
      else if (tag === 26) result = reader.string(true);
      else if (tag === 32) result = reader.bool();
      else if (tag === 42) result = this.struct();
      else if (tag === 50) result = this.list();
      else this.skip(tag);
    }
    this.depth--;
    return result;
  }

  private list(): Json[] {
    const result: Json[] = [];
    this.items(() => result.push(this.value()));
    return result;
  }

  private any(): JsonObject {
    const [type, bytes] = this.pair(() => this.reader.bytes(), new Uint8Array());
    const known = DETAIL_TYPE.exec(type)?.[1];
    const members = known ? readProtobuf(bytes, shapeOf('status', known)).json : undefined;
    return { '@type': type, ...((members as JsonObject | undefined) ?? { value: bytes.toBase64() }) };
  }

  private entry(map: JsonObject, readValue: () => Json, absent: Json): void {
    const [key, value] = this.pair(readValue, absent);
    if (key !== '__proto__') map[key] = value;
    else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  }

  /** A message of a string and one other field: a map entry or an Any. */
  private pair<T>(readValue: () => T, absent: T): [string, T] {
    const pair: [string, T] = ['', absent];
    for (const end = this.end(); this.hasMore(end);) {
      const tag = this.reader.uint32();
      if (tag === 10) pair[0] = this.reader.string(true);
      else if (tag === 18) pair[1] = readValue();
      else this.skip(tag);
    }
    return pair;
  }

  /** A message whose field 1 repeats: a Struct or a ListValue. */
  private items(readItem: () => void): void {
    for (const end = this.end(); this.hasMore(end);) {
      const tag = this.reader.uint32();
      if (tag === 10) readItem();
      else this.skip(tag);
    }
  }

  private end(): number {
    const end = this.reader.uint32() + this.reader.pos;
    if (end > this.reader.len) throw new Error('it stops before its end');
    return end;
  }

  private hasMore(end: number): boolean {
    if (this.reader.pos > end) throw new Error('a field runs past the end of its message');
    return this.reader.pos < end;
  }

  private skip(tag: number): void {
    if (tag >>> 3 === 0) throw new Error('it has a field numbered 0');
    this.reader.skip(tag & 7, tag >>> 3);
  }
}

function jsonNumber(value: number): Json {
  return Number.isFinite(value) ? value : String(value);
}
