import type { ArtifactUpdate, Task, TaskStatus } from '../protocol/model';
import { isStopped, isTerminal, stateOf, type State } from '../protocol/states';
import type { Source } from '../recording/frame';
import type { TaskHeader } from '../recording/views';
import { lastUpTo } from '../sorted';
import { ArtifactRecord, type ArtifactVersion } from './artifact-record';
import type { Lane } from './lane';
import { textOf } from './parts';

const MAX_STATUS_TEXT = 4000;

export interface StateChange {
  state: State;
  event: number;
  time: number;
  /** Which source told of it first. */
  source: Source;
}

/** One task, merged from every lane that speaks of it. It keeps enough to say how it stood after any event. */
export class TaskRecord {
  contextId: string | undefined;
  state: State = 'unknown';
  status: TaskStatus | undefined;
  readonly changes: StateChange[] = [];
  readonly artifacts = new Map<string, ArtifactRecord>();
  private statusLane: Lane | undefined;
  private readonly statuses: { event: number; status: TaskStatus }[] = [];
  private readonly snapshots: { event: number; rest: Task }[] = [];

  constructor(
    readonly id: string,
    /** The recording's list of artifacts, which this task's are added to. */
    private readonly allArtifacts: ArtifactRecord[],
  ) {}

  get header(): TaskHeader {
    const statusText = textOf(this.status?.message?.parts).slice(0, MAX_STATUS_TEXT);
    return { id: this.id, contextId: this.contextId, state: this.state, statusText };
  }

  takeSnapshot(lane: Lane, task: Task, event: number, time: number): void {
    const { status, artifacts = [], ...rest } = task;
    const current = this.setStatus(lane, status, event, time);
    const state = current ? stateOf(status) : 'unknown';
    if (current) this.snapshots.push({ event, rest });

    const seen = new Map<string, number>();
    for (const artifact of artifacts) {
      // Two artifacts under one id break §4.1.7, but neither is dropped.
      const id = artifact.artifactId ?? '';
      const repeats = seen.get(id) ?? 0;
      seen.set(id, repeats + 1);
      const key = repeats === 0 ? id : `${id}\0${repeats}`;
      this.artifactFor(key, id, event).takeSnapshot(lane, artifact, state, event);
    }
    // A closing snapshot in a stream may leave artifacts out; a fetched task should not.
    if (isStopped(state) && lane.source !== 'stream' && lane.source !== 'push') {
      for (const record of this.artifacts.values()) if (!seen.has(record.id)) record.snapshot = 'missing';
    }
  }

  /** Returns false for news that another lane has already overtaken. */
  setStatus(lane: Lane, status: TaskStatus | undefined, event: number, time: number): boolean {
    if (!status) return true;
    const state = stateOf(status);
    if (this.isStale(lane, state, status)) return false;
    if (state !== this.state || this.changes.length === 0)
      this.changes.push({ state, event, time, source: lane.source });
    this.state = state;
    this.status = status;
    this.statusLane = lane;
    this.statuses.push({ event, status });
    return true;
  }

  updateArtifact(lane: Lane, update: ArtifactUpdate, event: number): ArtifactVersion {
    const id = update.artifact?.artifactId ?? '';
    return this.artifactFor(id, id, event).update(lane, update, event);
  }

  /** The task as it stood after an event, with its artifacts assembled. */
  at(event: number): Task {
    const { history, metadata, ...rest } = lastUpTo(this.snapshots, event, (entry) => entry.event)?.rest ?? {};
    const artifacts = [...this.artifacts.values()].flatMap((record) => record.at(event) ?? []);
    return {
      id: this.id,
      contextId: this.contextId,
      ...rest,
      status: lastUpTo(this.statuses, event, (entry) => entry.event)?.status,
      artifacts: artifacts.length > 0 ? artifacts : undefined,
      history,
      metadata,
    };
  }

  private artifactFor(key: string, id: string, event: number): ArtifactRecord {
    let record = this.artifacts.get(key);
    if (!record) {
      record = new ArtifactRecord(this.allArtifacts.length, id, this.id, event);
      this.artifacts.set(key, record);
      this.allArtifacts.push(record);
    }
    return record;
  }

  private isStale(lane: Lane, state: State, status: TaskStatus): boolean {
    if (!this.status || state === this.state) return false;
    // Deliveries are separate requests, so they can overtake each other even within a lane.
    const ordered = lane === this.statusLane || lane.openedAt > this.statuses[this.statuses.length - 1]!.event;
    if (ordered && lane.source !== 'push') return false;
    if (isTerminal(this.state) !== isTerminal(state)) return isTerminal(this.state);
    const age = Date.parse(this.status.timestamp ?? '') - Date.parse(status.timestamp ?? '');
    if (age) return age > 0;
    if (lane === this.statusLane) return false;
    return state === 'submitted' || (isStopped(this.state) && !isStopped(state));
  }
}
