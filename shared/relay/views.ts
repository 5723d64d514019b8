import type { State } from '../protocol/states';
import type { Binding, Endpoint, Operation, Version } from '../protocol/wire';
import type { Row } from '../recording/views';

export type Pace = 'original' | 'instant';

export type Interface = Pick<Endpoint, 'binding' | 'version' | 'tenant'>;

export interface StandInStatus {
  id: string;
  /** What a client is given in place of the agent's address. gRPC shares its port. */
  url: string;
  agent: string;
  agentName: string;
  /** What the user should know before pointing a client at it. */
  warnings: string[];
}

export interface TapStatus extends StandInStatus {
  withCertificate: boolean;
}

export interface ReplayStatus extends StandInStatus {
  recordingId: string;
  title: string;
  pace: Pace;
  interfaces: Interface[];
  recordedCalls: number;
  answered: number;
  unmatched: number;
  /** The latest of each outcome, oldest first. */
  requests: ReplayedRequest[];
}

export interface ReplayedRequest {
  /** Epoch milliseconds. */
  at: number;
  /** The operation, or the method and path of what is no A2A call. */
  name: string;
  /** The start of its message, or the id of its task. */
  subject: string;
  /** The request event of the recorded call that answered it. Absent when none matched. */
  answer?: { recordingId: string; event: number };
  /** Why it was not matched, or how it was. */
  note: string;
}

/** One A2A call that passed through a tap. */
export interface TappedCall {
  recordingId: string;
  exchange: number;
  event: number;
  agent: string;
  agentName: string;
  binding: Binding;
  version: Version;
  operation?: Operation;
  /** The start of its message. */
  text: string;
  /** Epoch milliseconds. */
  startedAt: number;
  endedAt?: number;
  events: number;
  /** From its `traceparent` header. */
  traceId?: string;
  parentId?: string;
  taskId?: string;
  contextId?: string;
  referenceTaskIds: string[];
  /** The state that the reply last gave. */
  state?: State;
  /** How it ended, where the state does not say it all. */
  outcome?: string;
  failed: boolean;
  /** The gravest error or warning in each direction. Only the diagram has them. */
  findings?: { request?: Row['finding']; reply?: Row['finding'] };
}

export interface LinkedCall extends TappedCall {
  /** Positions in `Sequence.lanes`. Lane 0 stands for every client that is not a tapped agent. */
  from: number;
  to: number;
  /** The position in `Sequence.calls` of the call that its caller was at work on. */
  cause?: number;
  /** Several tapped agents were at work under its ids, so `from` is the likeliest. */
  guessed: boolean;
}

export interface Sequence {
  lanes: { agent: string; name: string }[];
  calls: LinkedCall[];
  /** In order of time. */
  arrows: { call: number; reply: boolean }[];
  /** Older calls were left out. */
  truncated: boolean;
}
