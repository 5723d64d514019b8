import type { Binding, Dialect, Version } from './wire';

export const DIALECT_LABELS: Record<Dialect, string> = {
  '1.0': '1.0',
  '0.3-jsonrpc': '0.3 JSON-RPC',
  '0.3-protojson': '0.3 ProtoJSON',
};

const DIALECTS: Record<Version, Record<Binding, Dialect>> = {
  '1.0': { jsonrpc: '1.0', rest: '1.0', grpc: '1.0' },
  '0.3': { jsonrpc: '0.3-jsonrpc', rest: '0.3-protojson', grpc: '0.3-protojson' },
};

export function dialectOf(binding: Binding, version: Version): Dialect {
  return DIALECTS[version][binding];
}

/** The four things that an agent can send: each one's wrapper key, schema name and 0.3 `kind`. */
export const PAYLOADS = [
  { key: 'artifactUpdate', shape: 'TaskArtifactUpdateEvent', kind: 'artifact-update' },
  { key: 'statusUpdate', shape: 'TaskStatusUpdateEvent', kind: 'status-update' },
  { key: 'task', shape: 'Task', kind: 'task' },
  { key: 'message', shape: 'Message', kind: 'message' },
] as const;
export type PayloadType = (typeof PAYLOADS)[number];

export const KIND_TAGS: Record<string, string | undefined> = Object.fromEntries(
  PAYLOADS.map(({ shape, kind }) => [shape, kind]),
);
