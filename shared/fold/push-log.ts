import type { StreamResponse } from '../protocol/model';
import type { Exchange } from './exchange';
import { openLane, type Lane } from './lane';

/** A longer body is compared by its length and ends. */
const MAX_KEY_LENGTH = 4096;

/** The deliveries to one push config. */
export class PushLog {
  readonly lane: Lane;
  /** The call that registered the config, which tells whose task it is. */
  registration: Exchange | undefined;
  deliveries = 0;
  private firstTaskId: string | undefined;
  private lastKey: string | undefined;
  private readonly latestByBody = new Map<string, Exchange>();

  constructor(event: number) {
    this.lane = openLane('push', event);
  }

  /** Undefined while a delivery has beaten the reply that names the task. */
  get taskId(): string | undefined {
    const registered = this.registration?.call?.params.taskId;
    return this.registration?.task?.id ?? (typeof registered === 'string' ? registered : this.firstTaskId);
  }

  /**
   * Notes an accepted delivery, and tells whether it repeats an earlier one. An appended chunk has no identity, so an
   * equal one is a repeat only on evidence: the first was not acknowledged, was the last chunk, or came just before.
   */
  isDuplicate(exchange: Exchange, body: string, payload: StreamResponse, taskId: string | undefined): boolean {
    this.firstTaskId ??= taskId;
    const key =
      body.length <= MAX_KEY_LENGTH
        ? body
        : `${body.length}:${sample(body, 0)}${sample(body, body.length / 2)}${sample(body, body.length - 1024)}`;
    const earlier = this.latestByBody.get(key);
    const consecutive = key === this.lastKey;
    this.latestByBody.set(key, exchange);
    this.lastKey = key;
    if (!earlier) return false;
    if (consecutive || !earlier.succeeded) return true;
    const { artifactUpdate, statusUpdate } = payload;
    if (artifactUpdate) return !artifactUpdate.append || artifactUpdate.lastChunk === true;
    // Without a time or a message, a state that the task has come back to looks the same as before.
    const status = statusUpdate?.status ?? payload.task?.status;
    return !status || status.timestamp !== undefined || status.message !== undefined;
  }
}

function sample(body: string, from: number): string {
  return body.slice(from, from + 1024);
}
