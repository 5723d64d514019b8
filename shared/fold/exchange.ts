import type { Json } from '../json/json';
import type { Message } from '../protocol/model';
import type { ReadRequest } from '../protocol/read-request';
import type { State } from '../protocol/states';
import type { CallError, Header } from '../protocol/wire';
import type { RequestHead, ResponseHead, TransportFailure } from '../recording/frame';
import type { ExchangeView, Problem } from '../recording/views';
import type { Lane } from './lane';
import type { TaskRecord } from './task-record';

/** An A2A request, as read from its bytes or, failing that, as its sender meant it. */
export type Call = Pick<ReadRequest, 'binding' | 'version' | 'params'> & Partial<ReadRequest>;

/** A request and all that came back. Rules read it as it stood before the reply that they are shown. */
export class Exchange {
  /** Absent for card, token and file fetches, and for push deliveries. */
  call: Call | undefined;
  response: ResponseHead | undefined;
  trailers: Header[] | undefined;
  failure: TransportFailure | undefined;
  closedBy: 'peer' | 'user' | undefined;
  readonly timing: ExchangeView['timing'];

  /** The body is an SSE or gRPC stream. */
  streaming = false;
  bodySize = 0;
  /** Where the body stood at the start of each segment that holds some of it. */
  readonly bodyMarks: { segment: number; offset: number }[] = [];
  /** An event or body went past the size limit, and the call should be ended. */
  overLimit = false;

  /** Payloads read so far, invalid ones included. */
  replies = 0;
  firstReplyAt: number | undefined;
  lastActivityAt: number;
  /** The task that its first reply named, and the state that it last gave for it. */
  task: TaskRecord | undefined;
  state: State | undefined;
  /** An event said that it was the last (0.3§7.2.2). */
  final = false;
  /** A Message after a Task breaks §3.1.2, but is kept here too: it may be the only answer there is. */
  message: Message | undefined;
  result: Json | undefined;
  error: CallError | undefined;
  /** What was wrong with its last unreadable reply. */
  unreadable: string | undefined;
  /** A quotation of text that is no event, if no event has followed it. */
  lastWords: string | undefined;
  problem: Problem | undefined;
  /** Why polls or pushes stopped following its task before that task had stopped. */
  followProblem: Problem | undefined;
  /** A push delivery that changed nothing, for want of a credential or the right task. */
  refused = false;
  /** A push delivery that is taken to come from the agent, and so is held against it. */
  fromAgent = false;
  /** Another exchange tried the same again. */
  superseded = false;

  constructor(
    readonly index: number,
    readonly request: RequestHead,
    readonly requestSize: number,
    readonly requestSegment: number,
    readonly lane: Lane,
    /** Index of its first event. */
    readonly event: number,
    time: number,
  ) {
    this.timing = { start: time };
    this.lastActivityAt = time;
  }

  get open(): boolean {
    return this.timing.end === undefined;
  }

  get succeeded(): boolean {
    return this.response !== undefined && this.response.status >= 200 && this.response.status < 300;
  }
}
