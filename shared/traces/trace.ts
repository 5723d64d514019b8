import type { Frame } from '../recording/frame';
import type { RecordingInfo } from '../recording/views';

export const TRACE_FORMAT = 'a2atrace';
export const TRACE_VERSION = 1;
export const MANIFEST = 'manifest.json';
export const FRAMES = 'frames.jsonl';

export const EXPORT_FORMATS = ['a2atrace', 'md', 'html', 'har'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const SCOPES = ['recording', 'request', 'task', 'conversation'] as const;
export type Scope = (typeof SCOPES)[number];

export type TraceInfo = Omit<RecordingInfo, 'id' | 'kind'>;

/** A recording on its way into or out of a file. Its frames can be read once. */
export interface RecordingStream {
  info: TraceInfo;
  batches: AsyncIterable<Frame[]>;
}

/** One kind of thing that an export leaves out. */
export interface Removal {
  kind: 'header' | 'url' | 'body' | 'text' | 'file';
  /** Such as `Authorization header`. */
  label: string;
  count: number;
  bytes?: number;
}

export interface Manifest {
  format: typeof TRACE_FORMAT;
  formatVersion: number;
  createdBy: { name: string; version: string };
  /** A card that is a number is that of the recording at this index. */
  recordings: (Omit<TraceInfo, 'startedAt' | 'card'> & { startedAt: string; card?: string | number })[];
  removed: Removal[];
}

/** What a recording offers to export. */
export interface ExportChoices {
  requests: { exchange: number; title: string }[];
  hasTask: boolean;
  recordingsInContext: number;
}

export interface Exported {
  recordings: number;
  exchanges: number;
  /** Of all bodies, before compression. */
  bytes: number;
  removed: Removal[];
  /** The texts to mask that occur nowhere, perhaps for a typing error. */
  notFound: string[];
}

export interface Imported {
  recordingIds: string[];
  format: 'a2atrace' | 'har';
  /** The program that wrote the file, with its version. */
  createdBy: string;
  /** Requests of a HAR file that were not A2A. */
  leftOut: number;
}
