import type { State } from '../protocol/states';
import type { Binding, CallError, Dialect, Header, Operation, Version } from '../protocol/wire';
import type { Finding, Level } from '../rules/finding';
import type { RequestHead, ResponseHead, Source, TransportFailure } from './frame';

export const EVENT_KINDS = [
  'request',
  'response',
  'task',
  'status',
  'artifact',
  'message',
  'result',
  'heartbeat',
  'invalid',
  'error',
  'close',
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

export const RECORDING_KINDS = ['call', 'card', 'auth', 'tap', 'trace', 'run', 'check', 'aside'] as const;
export type RecordingKind = (typeof RECORDING_KINDS)[number];

/** What is known of a recording before its first frame. */
export interface RecordingInfo {
  id: string;
  kind: RecordingKind;
  /** The agent's address, as in `Agent.address`. */
  agent: string;
  agentName: string;
  /** Epoch milliseconds. */
  startedAt: number;
  /** Replaces the title that the first request would give. */
  title?: string;
  /** The card's JSON text at the time. */
  card?: string;
}

/** One line of history. */
export interface RecordingSummary extends Omit<RecordingInfo, 'card'> {
  title: string;
  operation?: Operation;
  binding?: Binding;
  version?: Version;
  state?: State;
  errorName?: string;
  events: number;
  errors: number;
  warnings: number;
  bytes: number;
  /** `cut`: the program ended while an exchange was open. */
  status: 'live' | 'done' | 'cut';
  pinned: boolean;
}

export interface TaskHeader {
  id: string;
  contextId?: string;
  state: State;
  /** The text of the status message, such as the question of a task that needs input. */
  statusText: string;
}

/** Why the latest call did not end well. */
export interface Problem {
  kind: 'transport' | 'error' | 'closed-early' | 'stopped' | 'cut' | 'no-reply';
  /** A plain sentence that names the cause. */
  message: string;
  error?: CallError;
  exchange: number;
  event: number;
}

/** All that the head of a recording's pane shows. Its size does not grow with the stream. */
export interface Overview {
  summary: RecordingSummary;
  /** The task last heard of. */
  task?: TaskHeader;
  /** Of that task, or of a direct reply. */
  contextId?: string;
  taskCount: number;
  artifactCount: number;
  findingCount: number;
  openExchanges: number;
  problem?: Problem;
  /** Milliseconds. `duration` is the time of the last frame. */
  firstEventAt?: number;
  duration: number;
  longestGap: number;
  /** The latest task's states over time. The last span ends at `duration`. */
  spans: { state: State; from: number; event: number }[];
  /** Events and heartbeats per slice of `tickWidth` milliseconds, from time 0. */
  ticks: { events: number; heartbeats: number }[];
  tickWidth: number;
  counts: Partial<Record<EventKind, number>>;
}

export interface Row {
  /** Index of the event, or of a run's first event. */
  event: number;
  /** Above 1 for a run: chunks of one artifact, token-sized status messages or heartbeats. */
  count: number;
  /** A member of the expanded run above it. */
  nested: boolean;
  expanded: boolean;
  kind: EventKind;
  source: Source;
  exchange: number;
  time: number;
  /** A short word for the kind column, such as `status` or `200 OK`. */
  label: string;
  state?: State;
  /** Both are untrusted text, cut to a line. */
  title: string;
  detail: string;
  /** A push delivery that was not applied. */
  mark?: 'duplicate' | 'refused';
  finding?: Pick<Finding, 'rule' | 'level' | 'message'>;
}

export interface RowPage {
  total: number;
  offset: number;
  rows: Row[];
}

/** Something to preview. Adjacent text parts, or chunks of one file, make one content. */
export interface Content {
  /** For `recordings.read`. It stays the same while content only grows, and changes when content is replaced. */
  ref: string;
  kind: 'text' | 'raw' | 'data' | 'url';
  mediaType?: string;
  filename?: string;
  url?: string;
  /** Bytes, as `recordings.read` returns them: UTF-8 for text and data, decoded for raw. */
  size: number;
  /** Why the bytes could not be decoded. They are then given as they came. */
  problem?: string;
}

export interface ArtifactView {
  taskId: string;
  artifactId: string;
  name?: string;
  description?: string;
  contents: Content[];
  /** The ledger: how it arrived. */
  chunks: number;
  orphanChunks: number;
  replacements: number;
  finished: boolean;
  sources: Source[];
  /** Whether a later Task snapshot agreed with what the chunks added up to. */
  snapshot?: 'same' | 'different' | 'missing';
  event: number;
}

export interface EventDetail {
  row: Row;
  /** The event itself, or the last of its run. */
  lastEvent: number;
  dialect?: Dialect;
  /** For a run, the joined whole. */
  contents: Content[];
  /** The JSON as received, or decoded from protobuf. */
  json?: Content;
  /** The bytes as they arrived. */
  raw?: Content;
  taskId?: string;
  error?: CallError;
  findings: Finding[];
}

export interface ExchangeView {
  index: number;
  request: RequestHead;
  response?: ResponseHead;
  trailers?: Header[];
  failure?: TransportFailure;
  closedBy?: 'peer' | 'user';
  /** As recognised from the request. */
  binding?: Binding;
  version?: Version;
  operation?: Operation;
  taskId?: string;
  contextId?: string;
  error?: CallError;
  extensions: { requested: string[]; activated: string[] };
  timing: { start: number; head?: number; firstByte?: number; end?: number };
  requestBody: Content;
  responseBody: Content;
  /** Index of its request event. */
  event: number;
}

export interface Turn {
  recordingId: string;
  event: number;
  /** Epoch milliseconds. */
  at: number;
  role: 'user' | 'agent';
  /** Where the content was carried. */
  carrier: 'message' | 'status' | 'artifact' | 'history';
  taskId?: string;
  state?: State;
  name?: string;
  contents: Content[];
}

/** How a call ended, for the command line, the collection runner and the conformance check. */
export interface Outcome {
  /** False when the command line would exit with 1. */
  ok: boolean;
  task?: TaskHeader;
  contextId?: string;
  /** Each state that the task passed through, in order. */
  states: State[];
  error?: CallError;
  problem?: Problem;
  findings: Finding[];
  worstLevel?: Level;
  /** Milliseconds from the request. */
  firstEventAfter?: number;
  duration: number;
  /** The events that a failed check can point at. */
  events: { request: number; lastStatus?: number; lastArtifact?: number; last: number };
}
