import { randomUUID } from 'node:crypto';
import type { RecordingInfo } from '../../shared/recording/views';
import { messageOf } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { RecordingWriter, type WriterEvents } from './recording-writer';

/** After this long, another process may have added to a recording. */
const TRUSTED_IDLE_MILLISECONDS = 1000;

/** Each commit has a fixed cost, so with many live recordings each is committed less often. */
const BATCH_INTERVAL = { shortest: 8, perLiveRecording: 2, longest: 400 };

/** Hands out the one writer of each recording, and announces what they commit. */
export class Recordings {
  private readonly writers = new Map<string, WeakRef<RecordingWriter>>();
  private readonly live = new Set<string>();

  constructor(private readonly core: Pick<Core, 'recorder' | 'emit'>) {}

  /** Nothing is stored until the writer's first frame. */
  create(about: Omit<RecordingInfo, 'id' | 'startedAt'>): RecordingWriter {
    const id = randomUUID();
    return this.addWriter(id, { ...about, id, startedAt: Date.now() });
  }

  /** The writer for adding to a recording, of this launch or an earlier one. */
  async open(id: string): Promise<RecordingWriter> {
    const known = this.working(id);
    if (known && known.idleFor < TRUSTED_IDLE_MILLISECONDS) return known;
    const position = await this.core.recorder.reopen(id);
    const writer = this.working(id) ?? this.addWriter(id);
    writer.resume(position);
    return writer;
  }

  /** Undefined when nothing in this process writes to the recording. */
  working(id: string): RecordingWriter | undefined {
    const writer = this.writers.get(id)?.deref();
    return writer?.failure ? undefined : writer;
  }

  failAll(error: unknown): void {
    for (const writer of this.all()) if (writer.idleFor === 0) writer.fail(error);
  }

  /** Hangs up on all that is open, and commits what has arrived. */
  async close(): Promise<void> {
    for (const writer of this.all()) writer.stop();
    await Promise.allSettled(this.all().map((writer) => writer.flush()));
  }

  private all(): RecordingWriter[] {
    return [...this.writers.keys()].flatMap((id) => this.working(id) ?? []);
  }

  private addWriter(id: string, info?: RecordingInfo): RecordingWriter {
    const { recorder, emit } = this.core;
    const { live } = this;
    const { shortest, perLiveRecording, longest } = BATCH_INTERVAL;
    let listed = '';
    const events: WriterEvents = {
      interval: () => Math.min(longest, Math.max(shortest, live.size * perLiveRecording)),
      progressed({ summary }) {
        if (summary.status === 'live') live.add(id);
        else live.delete(id);
        emit('recordingChanged', { recordingId: id, summary });
        const line = `${summary.status} ${summary.state} ${summary.errorName}`;
        if (line !== listed) emit('historyChanged', undefined);
        listed = line;
      },
      failed(error) {
        emit('notice', { message: messageOf(error) });
        recorder.overview(id).then(
          ({ summary }) => events.progressed({ summary, exchanges: [] }),
          () => emit('historyChanged', undefined),
        );
      },
    };
    const writer = new RecordingWriter(id, recorder, events, info);
    this.writers.set(id, new WeakRef(writer));
    return writer;
  }
}
