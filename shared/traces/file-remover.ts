import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { concatBytes, NO_BYTES, toText } from '../bytes';
import { FILE_KEYS } from '../masking/part-spans';
import { dialectOf } from '../protocol/dialects';
import { grpcRouteOf } from '../protocol/operations';
import { shapeOf, type Shape } from '../protocol/schema/shapes';
import type { Frame } from '../recording/frame';

export interface FileTally {
  count: number;
  bytes: number;
}

type Remove = (bytes: Uint8Array) => Uint8Array;

/** What stands under these is the sender's own JSON, whatever its keys are called. */
const FREE_KEYS = new Set(['data', 'metadata']);
const LONGEST_KEY = 16;
const [QUOTE, BACKSLASH, COLON, COMMA, LINE_FEED] = [0x22, 0x5c, 0x3a, 0x2c, 0x0a];

/** Empties the file parts of a JSON or SSE body that arrives in pieces, and leaves every other byte as it is. */
function jsonRemover(tally: FileTally): Remove {
  let depth = 0;
  let freeDepth = Infinity;
  let key = '';
  let lastString: number[] = [];
  let inString = false;
  let inFile = false;
  let escaped = false;

  return (bytes) => {
    const kept: Uint8Array[] = [];
    let from = 0;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at]!;
      if (inString) {
        if (byte === LINE_FEED || (byte === QUOTE && !escaped)) {
          if (inFile) from = at;
          // A line that ends inside a string is broken, and the next event starts afresh.
          if (byte === LINE_FEED) [depth, freeDepth] = [0, Infinity];
          inString = inFile = false;
          key = '';
        } else if (!inFile && lastString.length <= LONGEST_KEY) lastString.push(byte);
        escaped = byte === BACKSLASH && !escaped;
      } else if (byte === QUOTE) {
        inString = true;
        lastString = [];
        inFile = depth < freeDepth && FILE_KEYS.has(key);
        if (inFile) kept.push(bytes.subarray(from, at + 1));
        if (inFile) tally.count++;
      } else if (byte === COLON && depth > 0 && lastString.length > 0) key = toText(Uint8Array.from(lastString));
      else if (byte === COMMA) key = '';
      else if (byte === 0x7b || byte === 0x5b) {
        depth++;
        if (FREE_KEYS.has(key)) freeDepth = Math.min(freeDepth, depth);
        key = '';
      } else if ((byte === 0x7d || byte === 0x5d) && depth > 0 && depth-- === freeDepth) freeDepth = Infinity;
    }
    if (from === 0 && kept.length === 0 && !inFile) return bytes;
    const left = concatBytes(inFile ? kept : [...kept, bytes.subarray(from)]);
    tally.bytes += ((bytes.length - left.length) * 3) / 4;
    return left;
  };
}

/** Every bytes field of the A2A schemas holds a file. */
function withoutBytesFields(bytes: Uint8Array, shape: Shape, tally: FileTally): Uint8Array {
  const reader = new BinaryReader(bytes);
  const writer = new BinaryWriter();
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    const field = type === WireType.LengthDelimited ? shape.byNumber[number] : undefined;
    writer.tag(number, type);
    if (field?.kind === 'bytes') {
      tally.count++;
      tally.bytes += reader.bytes().length;
      writer.bytes(NO_BYTES);
    } else if (field?.message && !field.map) writer.bytes(withoutBytesFields(reader.bytes(), field.message, tally));
    else writer.raw(reader.skip(type, number));
  }
  return writer.finish();
}

/** Leaves the contents of files out of one recording's frames. Their parts stay, with names and media types. */
export function createFileRemover(tally: FileTally): (frame: Frame) => Frame {
  const responses = new Map<number, Remove>();

  const everything: Remove = (bytes) => {
    tally.bytes += bytes.length;
    return NO_BYTES;
  };
  const protobufRemover =
    (shape: Shape): Remove =>
    (bytes) => {
      try {
        return withoutBytesFields(bytes, shape, tally);
      } catch {
        // No file can be ruled out in a message that does not decode.
        return everything(bytes);
      }
    };

  function begin({ exchange, meta }: Extract<Frame, { kind: 'request' }>): Remove {
    const grpc = grpcRouteOf(meta.url);
    const removerFor = (side: 'request' | 'response'): Remove =>
      grpc ? protobufRemover(shapeOf(dialectOf('grpc', grpc.version), grpc.route[side])) : jsonRemover(tally);
    if (meta.source === 'download') tally.count++;
    responses.set(exchange, meta.source === 'download' ? everything : removerFor('response'));
    return removerFor('request');
  }

  return (frame) => {
    if (frame.kind === 'request') return { ...frame, bytes: begin(frame)(frame.bytes) };
    return frame.bytes.length > 0 ? { ...frame, bytes: responses.get(frame.exchange)!(frame.bytes) } : frame;
  };
}
