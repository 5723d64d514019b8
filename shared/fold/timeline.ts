import type { Part } from '../protocol/model';
import type { State } from '../protocol/states';
import type { CallError, Dialect } from '../protocol/wire';
import type { EventKind, Row } from '../recording/views';
import type { Finding } from '../rules/finding';
import type { ArtifactVersion } from './artifact-record';
import type { Exchange } from './exchange';
import type { Lane } from './lane';
import { NO_PARTS } from './parts';
import type { TaskRecord } from './task-record';

/** One decoded happening. Its JSON is not kept: `start` and `end` find it again in the exchange's body. */
export class TimelineEvent {
  /** Absent for the routine steps of polls and deliveries, which only the Wire view lists. */
  run: Run | undefined = undefined;
  dialect: Dialect | undefined = undefined;
  task: TaskRecord | undefined = undefined;
  state: State | undefined = undefined;
  artifact: ArtifactVersion | undefined = undefined;
  parts: readonly Part[] = NO_PARTS;
  /** A sentence, for events that have no parts to show. */
  text: string | undefined = undefined;
  /** Lines of a stream that are no event, such as a stack trace. */
  stray: string | undefined = undefined;
  error: CallError | undefined = undefined;
  mark: Row['mark'] = undefined;
  findings: Finding[] | undefined = undefined;

  constructor(
    readonly index: number,
    public kind: EventKind,
    readonly exchange: Exchange,
    readonly time: number,
    readonly start: number,
    readonly end: number,
  ) {}
}

/** The events behind one row. */
export interface Run {
  /** Position in `Timeline.runs`. */
  index: number;
  events: TimelineEvent[];
  longestGap: number;
  /** The gravest among its events. */
  finding?: Finding;
}

/** The kinds that an agent's payload can have, which are what "events" counts. */
const PAYLOAD_KINDS: readonly EventKind[] = ['task', 'status', 'artifact', 'message', 'result', 'invalid'];

const MAX_TICKS = 256;

export class Timeline {
  readonly events: TimelineEvent[] = [];
  readonly runs: Run[] = [];
  readonly counts: Partial<Record<EventKind, number>> = {};
  ticks: { events: number; heartbeats: number }[] = [];
  tickWidth = 1;
  private readonly openRuns = new Map<Lane | TaskRecord, Map<unknown, Run>>();

  get payloadCount(): number {
    return PAYLOAD_KINDS.reduce((sum, kind) => sum + (this.counts[kind] ?? 0), 0);
  }

  add(kind: EventKind, exchange: Exchange, time: number, start = 0, end = 0): TimelineEvent {
    const event = new TimelineEvent(this.events.length, kind, exchange, time, start, end);
    this.events.push(event);
    return event;
  }

  /**
   * Gives an event its row. Within a scope, events with the same key share a run, even when other runs interleave,
   * until an event without a key comes between them.
   */
  list(event: TimelineEvent, scope: Lane | TaskRecord, key?: unknown): Run {
    this.count(event);
    let open = this.openRuns.get(scope);
    let run = key === undefined ? undefined : open?.get(key);
    if (run) {
      run.longestGap = Math.max(run.longestGap, event.time - run.events[run.events.length - 1]!.time);
      run.events.push(event);
    } else {
      run = { index: this.runs.length, events: [event], longestGap: 0, finding: undefined };
      this.runs.push(run);
      if (key === undefined) {
        if (open) this.openRuns.delete(scope);
      } else {
        if (!open) this.openRuns.set(scope, (open = new Map()));
        open.set(key, run);
      }
    }
    event.run = run;
    if (event.findings) for (const finding of event.findings) noteFinding(run, finding);
    return run;
  }

  /** The latest event of the run that is open under a key. */
  lastIn(scope: Lane, key: unknown): TimelineEvent | undefined {
    return this.openRuns.get(scope)?.get(key)?.events.at(-1);
  }

  endRuns(scope: Lane | TaskRecord): void {
    this.openRuns.delete(scope);
  }

  private count({ kind, time }: TimelineEvent): void {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    if (kind === 'request' || kind === 'response' || kind === 'close' || kind === 'error') return;
    while (time >= this.tickWidth * MAX_TICKS) this.halveTicks();
    const slice = Math.max(0, Math.floor(time / this.tickWidth));
    while (this.ticks.length <= slice) this.ticks.push({ events: 0, heartbeats: 0 });
    if (kind === 'heartbeat') this.ticks[slice]!.heartbeats++;
    else this.ticks[slice]!.events++;
  }

  private halveTicks(): void {
    const fine = this.ticks;
    this.tickWidth *= 2;
    this.ticks = Array.from({ length: Math.ceil(fine.length / 2) }, (_, i) => ({
      events: fine[2 * i]!.events + (fine[2 * i + 1]?.events ?? 0),
      heartbeats: fine[2 * i]!.heartbeats + (fine[2 * i + 1]?.heartbeats ?? 0),
    }));
  }
}

export function noteFinding(run: Run, finding: Finding): void {
  if (!run.finding || (finding.level === 'error' && run.finding.level !== 'error')) run.finding = finding;
}
