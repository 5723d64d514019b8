import { toText } from '../bytes';
import { isJsonObject } from '../json/json';
import type { Message } from '../protocol/model';
import { readPush, type Reply } from '../protocol/read-reply';
import { readRequest } from '../protocol/read-request';
import { isStopped } from '../protocol/states';
import { taskIdOf } from '../protocol/task-id-of';
import { headerValue, type CallError } from '../protocol/wire';
import type { Frame, PushVerdict, RequestHead } from '../recording/frame';
import type { EventKind, Problem, RecordingInfo } from '../recording/views';
import type { Report } from '../rules/finding';
import type { Watcher } from '../rules/watcher';
import { WATCHERS } from '../rules/watchers';
import { applyPayload, describePayload } from './apply-payload';
import type { ArtifactRecord } from './artifact-record';
import { BodyReader, type BodyListener } from './body-reader';
import { ConversationLog } from './conversation-log';
import { Exchange, type Call } from './exchange';
import { FindingLog } from './finding-log';
import { openLane } from './lane';
import { NO_PARTS } from './parts';
import { CUT_FAILURE, judgeEnding, judgeInterruption } from './problem';
import { PushLog } from './push-log';
import { TaskRecord } from './task-record';
import { Timeline, type TimelineEvent } from './timeline';

/**
 * All that a recording's frames add up to. It is a mutable accumulator, so the work for one frame does not grow with
 * the recording. The same frames always give the same fold, live, reopened or imported.
 */
export class Fold implements BodyListener {
  readonly exchanges: Exchange[] = [];
  readonly timeline = new Timeline();
  readonly tasks = new Map<string, TaskRecord>();
  readonly artifacts: ArtifactRecord[] = [];
  readonly conversation = new ConversationLog();
  readonly findings = new FindingLog();
  readonly pushLogs = new Map<string, PushLog>();
  /** Those without an end yet, and those whose task is being followed. */
  readonly openExchanges = new Set<Exchange>();

  /** The task last heard of, and the context that a next message would join. */
  task: TaskRecord | undefined;
  contextId: string | undefined;
  problem: Problem | undefined;
  segments = 0;
  bytes = 0;
  duration = 0;
  longestGap = 0;
  cut = false;

  private readonly readers = new Map<Exchange, BodyReader>();
  private readonly watchers: Watcher[];
  private readonly replyWatchers: Watcher[];
  private current: TimelineEvent | undefined;

  constructor(
    readonly info: RecordingInfo,
    /** Hears of a frame that could not be folded. The rest are folded all the same, so that the recording still opens. */
    private readonly onDefect?: (error: unknown) => void,
  ) {
    this.watchers = WATCHERS.map((create) => create(this.report, this));
    this.replyWatchers = this.watchers.filter((watcher) => watcher.reply);
  }

  /** Folds the next segment's frames. */
  apply(frames: readonly Frame[]): void {
    for (const frame of frames) {
      this.duration = Math.max(this.duration, frame.time);
      this.bytes += frame.bytes.length;
      try {
        if (frame.kind === 'request') this.begin(frame.exchange, frame.meta, frame.bytes);
        else this.advance(frame);
      } catch (error) {
        if (!this.onDefect) throw error;
        this.onDefect(error);
      }
    }
    this.segments++;
  }

  /** An update without a task id is taken to be about the task of its stream. */
  taskFor(id: string | undefined, exchange: Exchange): TaskRecord {
    if (exchange.task && (id === undefined || id === exchange.task.id)) return exchange.task;
    return this.tasks.getOrInsertComputed(id ?? '', (key) => new TaskRecord(key, this.artifacts));
  }

  /** Makes a task the one that the recording is about, unless a late word on an old task would displace a new one. */
  follow(task: TaskRecord, exchange: Exchange): void {
    if (task !== this.task && task.changes.length > 0 && exchange.request.source === 'push') return;
    this.task = task;
    this.contextId = task.contextId;
  }

  reply(exchange: Exchange, read: () => Reply, start: number, end: number): void {
    const event = this.addEvent('invalid', exchange, start, end);
    const reply = read();
    if (reply.payload) describePayload(event, reply.payload);
    this.accept(event, reply);
  }

  invalid(exchange: Exchange, problem: string, start: number, end: number, stray?: string): void {
    const event = this.addEvent('invalid', exchange, start, end);
    event.stray = stray;
    this.report('stream/bad-event', problem);
    this.accept(event, { dialect: '1.0', pointer: '', problem });
    event.dialect = undefined;
  }

  heartbeat(exchange: Exchange, start: number, end: number): void {
    exchange.lastActivityAt = this.duration;
    this.timeline.list(this.addEvent('heartbeat', exchange, start, end), exchange.lane, 'heartbeat');
  }

  error(exchange: Exchange, read: () => CallError | undefined): void {
    const bodySize = exchange.call?.binding === 'grpc' && exchange.trailers ? 0 : exchange.bodySize;
    const event = this.addEvent('error', exchange, 0, bodySize);
    this.accept(event, { dialect: '1.0', pointer: '', error: read() });
    event.dialect = undefined;
  }

  private readonly report: Report = (rule, message, pointer = '', level) =>
    this.findings.add(rule, message, pointer, this.current, level);

  private addEvent(kind: EventKind, exchange: Exchange, start = 0, end = 0): TimelineEvent {
    return (this.current = this.timeline.add(kind, exchange, this.duration, start, end));
  }

  private begin(index: number, head: RequestHead, body: Uint8Array): void {
    if (index !== this.exchanges.length) throw new RangeError(`Exchange ${index} begins out of turn.`);
    const eventIndex = this.timeline.events.length;
    const lane = head.push ? this.pushLog(head.push.configId).lane : openLane(head.source, eventIndex);
    const exchange = new Exchange(index, head, body.length, this.segments, lane, eventIndex, this.duration);
    this.exchanges.push(exchange);
    this.openExchanges.add(exchange);
    const event = this.addEvent('request', exchange);
    if (head.push) return this.deliver(event, head.push, toText(body));

    if (head.registers) this.pushLog(head.registers).registration = exchange;
    if (head.retry) this.supersedeEarlierTry(exchange);
    if (head.source === 'call' || head.source === 'stream' || head.source === 'poll') this.readCall(event, body);
    if (head.source !== 'poll') this.timeline.list(event, lane);
    for (const watcher of this.watchers) watcher.request?.(exchange);
  }

  private readCall(event: TimelineEvent, body: Uint8Array): void {
    const { exchange } = event;
    const { method, url, headers, binding, version, operation, tenant, source } = exchange.request;
    // A HAR file may leave out a request's body, which is no fault of the client's.
    const unsaved = body.length === 0 && Number(headerValue(headers, 'content-length')) > 0;
    const report = unsaved ? (): void => {} : this.report;
    const read = readRequest({ method, url, headers, body }, { binding, version, operation, tenant }, report);
    // A hand-edited request may be beyond recognition, and its reply is still read as the sender would.
    const call: Call | undefined = read ?? (binding && version && { binding, version, operation, params: {} });
    if (!call) return;
    exchange.call = call;
    event.dialect = call.dialect;
    this.readers.set(exchange, new BodyReader(exchange, call, this, this.report));
    if (source !== 'poll') this.problem = undefined;
    if (!isJsonObject(call.params.message)) return;
    const message = call.params.message as Message;
    event.parts = message.parts ?? NO_PARTS;
    if (!exchange.request.retry) {
      this.conversation.addMessage(event, message, 'message', true);
    }
  }

  private supersedeEarlierTry({ request, index }: Exchange): void {
    const earlier = this.exchanges.findLast(
      (other) => other.index < index && !other.open && other.request.operation === request.operation,
    );
    if (!earlier) return;
    earlier.superseded = true;
    if (this.problem === earlier.problem) this.problem = undefined;
  }

  private pushLog(configId: string): PushLog {
    return this.pushLogs.getOrInsertComputed(configId, () => new PushLog(this.timeline.events.length));
  }

  private deliver(event: TimelineEvent, verdict: PushVerdict, body: string): void {
    const { exchange } = event;
    const log = this.pushLog(verdict.configId);
    // What a stranger posts says nothing about the agent, so it raises no finding.
    const reply = readPush(body, verdict.accepted ? this.report : () => {}, log.registration?.call?.version);
    const { payload } = reply;
    event.kind = 'invalid';
    if (payload) describePayload(event, payload);
    const taskId = payload && taskIdOf(payload);
    const foreign = taskId !== undefined && log.taskId !== undefined && taskId !== log.taskId;
    exchange.refused = !verdict.accepted || foreign;
    // Whoever knows the webhook's address and its task, but sends no credential at all, is the agent.
    const bare = verdict.token === 'missing' && verdict.authorization === 'missing';
    exchange.fromAgent = !exchange.refused || (bare && taskId !== undefined && taskId === log.taskId);
    log.deliveries++;
    for (const watcher of this.watchers) watcher.request?.(exchange);

    if (exchange.refused) {
      event.mark = 'refused';
      event.text = verdict.accepted
        ? `It names task ${taskId}, not ${log.taskId}.`
        : (verdict.problem ?? 'It carries no valid secret.');
    } else if (payload && log.isDuplicate(exchange, body, payload, taskId)) event.mark = 'duplicate';
    else return this.accept(event, reply);
    event.dialect = reply.dialect;
    this.timeline.list(event, exchange.lane);
  }

  private accept(event: TimelineEvent, reply: Reply): void {
    const { exchange } = event;
    event.dialect = reply.dialect;
    for (const watcher of this.replyWatchers) watcher.reply!(exchange, reply);
    if (exchange.replies++ === 0) exchange.firstReplyAt = event.time;
    else this.longestGap = Math.max(this.longestGap, event.time - exchange.lastActivityAt);
    exchange.lastActivityAt = event.time;
    if (reply.final) exchange.final = true;

    if (reply.payload && event.kind !== 'invalid') {
      applyPayload(this, event, reply.payload);
      if (this.problem && this.problem.kind !== 'error' && isStopped(event.state)) this.problem = undefined;
      return;
    }
    if (reply.error) {
      event.kind = 'error';
      event.error = exchange.error = reply.error;
    } else if (reply.problem === undefined && !reply.payload) {
      event.kind = 'result';
      exchange.result = reply.result ?? {};
    } else {
      event.text = exchange.unreadable = reply.problem ?? 'The event holds no task, message, status or artifact.';
    }
    this.timeline.list(event, exchange.lane);
  }

  private advance(frame: Exclude<Frame, { kind: 'request' }>): void {
    const exchange = this.exchanges[frame.exchange];
    if (!exchange) return;
    if (!exchange.open) return this.advanceFollowing(exchange, frame);
    const reader = this.readers.get(exchange);
    switch (frame.kind) {
      case 'chunk':
      case 'message':
        exchange.timing.firstByte ??= frame.time;
        if (exchange.bodyMarks[exchange.bodyMarks.length - 1]?.segment !== this.segments) {
          exchange.bodyMarks.push({ segment: this.segments, offset: exchange.bodySize });
        }
        exchange.bodySize += frame.bytes.length;
        return reader?.[frame.kind](frame.bytes);
      case 'head':
        exchange.response = frame.meta;
        exchange.timing.head = frame.time;
        reader?.head();
        return this.respond(exchange);
      case 'trailers':
        exchange.trailers = frame.meta.headers;
        return;
      case 'error':
        exchange.failure = frame.meta;
        this.cut ||= frame.meta.name === CUT_FAILURE.name;
        return this.end(exchange, reader);
      case 'close':
        exchange.closedBy = frame.meta.by;
        return this.end(exchange, reader);
    }
  }

  private advanceFollowing(exchange: Exchange, frame: Frame): void {
    if (frame.kind === 'follow') return void this.openExchanges.add(exchange);
    if ((frame.kind !== 'error' && frame.kind !== 'close') || !this.openExchanges.delete(exchange)) return;
    const failure = frame.kind === 'error' ? frame.meta : undefined;
    if ((frame.kind === 'close' && frame.meta.by === 'peer') || isStopped(exchange.task?.state)) return;
    this.cut ||= failure?.name === CUT_FAILURE.name;
    const event = this.addEvent(failure ? 'error' : 'close', exchange);
    const verdict = judgeInterruption(exchange, failure);
    event.text = verdict.message;
    this.timeline.list(event, exchange.lane);
    this.problem = exchange.followProblem = { ...verdict, exchange: exchange.index, event: event.index };
  }

  private respond(exchange: Exchange): void {
    const { source } = exchange.request;
    // A delivery that was not acknowledged stays the last of its row, which says so.
    if (source === 'push' && !exchange.succeeded) this.timeline.endRuns(exchange.lane);
    if (source === 'push' || source === 'poll') this.current = this.timeline.events[exchange.event];
    else this.timeline.list(this.addEvent('response', exchange), exchange.lane);
    for (const watcher of this.watchers) watcher.response?.(exchange);
  }

  private end(exchange: Exchange, reader: BodyReader | undefined): void {
    const { lane, request } = exchange;
    this.current = this.timeline.events[exchange.event];
    exchange.timing.end = this.duration;
    this.readers.delete(exchange);
    this.openExchanges.delete(exchange);
    reader?.end();
    if (request.source !== 'push') {
      if (exchange.failure || exchange.streaming || exchange.closedBy === 'user') {
        this.timeline.list(this.addEvent(exchange.failure ? 'error' : 'close', exchange), lane);
      }
      lane.closedAt = this.timeline.events.length - 1;
      this.timeline.endRuns(lane);
    }

    const verdict = exchange.call && judgeEnding(exchange);
    if (verdict) this.problem = exchange.problem = { ...verdict, exchange: exchange.index, event: this.current!.index };
    else if (request.source === 'poll' && this.problem?.kind === 'transport') this.problem = undefined;
    for (const watcher of this.watchers) watcher.end?.(exchange);
  }
}
