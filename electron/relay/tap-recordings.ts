import type { Agent } from '../../shared/card/agent';
import type { RecordingKind } from '../../shared/recording/views';
import type { Core } from '../engine/core';
import type { RecordingWriter } from '../recorder/recording-writer';

/** Past any of these, a conversation carries on in a new recording. */
const FULL = { exchanges: 1000, bytes: 256 * 2 ** 20, idleMilliseconds: 30 * 60_000 };
const REMEMBERED_IDS = 4000;

export interface Group {
  writer: RecordingWriter;
  exchanges: number;
  bytes: number;
  usedAt: number;
}

/** Chooses the recording for each request of a tap, so that a conversation reads as one timeline. */
export class TapRecordings {
  /** The card that a client was last given, before its addresses were rewritten. */
  card: string;
  /** Of the recordings that hold calls, oldest first. */
  readonly ids = new Set<string>();
  /** Least recently used first. */
  private readonly groups = new Map<string, Group>();

  constructor(
    private readonly core: Core,
    private readonly agent: Agent,
  ) {
    this.card = agent.card;
  }

  /** `keys` are the ids that the request names, most particular first. Without a known one it starts a recording. */
  groupFor(keys: readonly string[], kind: RecordingKind): Group {
    const { address, name } = this.agent;
    const group = keys.map((key) => this.groups.get(key)).find((known) => known && hasRoom(known)) ?? {
      writer: this.core.recordings.create({ kind, agent: address, agentName: name, card: this.card }),
      exchanges: 0,
      bytes: 0,
      usedAt: 0,
    };
    group.exchanges++;
    if (kind === 'tap') this.ids.add(group.writer.id);
    this.learn(keys, group);
    return group;
  }

  learn(keys: readonly string[], group: Group): void {
    group.usedAt = performance.now();
    // A late reply must not lead its conversation back to a full recording.
    for (const key of hasRoom(group) ? keys : []) {
      this.groups.delete(key);
      this.groups.set(key, group);
    }
    for (const key of this.groups.keys()) {
      if (this.groups.size <= REMEMBERED_IDS) break;
      this.groups.delete(key);
    }
  }
}

export function keysOf({ taskId, contextId }: { taskId?: string; contextId?: string }): string[] {
  return [taskId && `task ${taskId}`, contextId && `context ${contextId}`].flatMap((key) => key || []);
}

function hasRoom({ writer, exchanges, bytes, usedAt }: Group): boolean {
  const idle = performance.now() - usedAt;
  return !writer.failure && exchanges < FULL.exchanges && bytes < FULL.bytes && idle < FULL.idleMilliseconds;
}
