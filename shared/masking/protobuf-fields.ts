import { toText } from '../bytes';
import type { MaskKind, SecretField } from './mask-report';

export interface Span {
  start: number;
  end: number;
}
type Path = readonly number[];

function varint(bytes: Uint8Array, start: number): { value: number; end: number } {
  let value = 0;
  let end = start;
  do value += ((bytes[end] ?? 0) & 0x7f) * 128 ** (end - start);
  while ((bytes[end++] ?? 0) & 0x80 && end - start < 10);
  return { value, end };
}

function delimited(bytes: Uint8Array, at: number): Span {
  const length = varint(bytes, at);
  return { start: length.end, end: length.end + length.value };
}

/** The length-delimited fields of a message. A generated decoder would not tell their positions. */
export function delimitedFields(bytes: Uint8Array, within: Span): (Span & { number: number })[] {
  const fields = [];
  for (let at = within.start; at < within.end;) {
    const tag = varint(bytes, at);
    const type = tag.value % 8;
    if (type === 2) {
      const { start, end } = delimited(bytes, tag.end);
      if (end > within.end) break;
      fields.push({ start, end, number: Math.floor(tag.value / 8) });
      at = end;
    } else if (type === 0) at = varint(bytes, tag.end).end;
    else if (type === 1 || type === 5) at = tag.end + (type === 1 ? 8 : 4);
    else break;
  }
  return fields;
}

/** The length-delimited values at a path of field numbers. */
export function spansAt(bytes: Uint8Array, path: Path, within: Span = { start: 0, end: bytes.length }): Span[] {
  if (path.length === 0) return [within];
  const spans: Span[] = [];
  for (const field of delimitedFields(bytes, within)) {
    if (field.number === path[0]) for (const inner of spansAt(bytes, path.slice(1), field)) spans.push(inner);
  }
  return spans;
}

// Paths to a push config, then to its secrets; and from a StreamResponse to the text of an artifact's parts.
const LAYOUTS = {
  '1.0': {
    send: [3, 2],
    create: [],
    config: [],
    list: [1],
    secrets: [[5], [6, 2]],
    artifactText: [4, 3, 4, 1],
  },
  '0.3': {
    send: [2, 2],
    create: [3, 2],
    config: [2],
    list: [1, 2],
    secrets: [[3], [4, 2]],
    artifactText: [4, 3, 5, 1],
  },
};

export interface GrpcPaths {
  request: Path[];
  response: Path[];
  /** For a streaming method. */
  artifactText?: Path;
}

/** Where the messages of an A2A gRPC method keep push secrets and streamed text. Undefined for any other URL. */
export function grpcPathsOf(url: string): GrpcPaths | undefined {
  const [, prefix, method = ''] = /\/(lf\.)?a2a\.v1\.A2AService\/(\w+)$/.exec(url) ?? [];
  if (!method) return undefined;
  const layout = LAYOUTS[prefix ? '1.0' : '0.3'];
  const secretsAt = (config: Path): Path[] => layout.secrets.map((path) => [...config, ...path]);
  if (!method.includes('PushNotification')) {
    const streams = /Streaming|Subscri/.test(method);
    return {
      request: method.startsWith('Send') ? secretsAt(layout.send) : [],
      response: [],
      artifactText: streams ? layout.artifactText : undefined,
    };
  }
  return {
    request: method.startsWith('Create') ? secretsAt(layout.create) : [],
    response: secretsAt(method.startsWith('List') ? layout.list : layout.config),
  };
}

/** The text parts in a StreamResponse that more text may follow: an artifact's, or those of a working status. */
export function streamedTexts(bytes: Uint8Array, artifactText: Path): Span[] {
  const working = spansAt(bytes, [3, 3]).filter(({ start }) => bytes[start] === 0x08 && bytes[start + 1] === 2);
  return [...spansAt(bytes, artifactText), ...working.flatMap((status) => spansAt(bytes, [2, 5, 1], status))];
}

export function fieldsAt(bytes: Uint8Array, paths: Path[], kind: MaskKind, within?: Span): SecretField[] {
  return paths
    .flatMap((path) => spansAt(bytes, path, within))
    .map(({ start, end }) => ({ start, end, kind, value: toText(bytes.subarray(start, end)) }));
}

/** The string in the google.protobuf.Value whose length stands at `at`. */
export function structString(bytes: Uint8Array, at: number): SecretField[] {
  const value = delimited(bytes, at);
  return value.end > bytes.length ? [] : fieldsAt(bytes, [[3]], 'oauth', value);
}
