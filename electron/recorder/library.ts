import type { RecordingInfo } from '../../shared/recording/views';
import { UserError } from '../../shared/user-error';
import { summarize } from '../../shared/views/summary';
import { Store } from '../store/store';
import { OpenRecording } from './open-recording';

/** How much of the recordings that nobody is writing stays folded in memory. */
const IDLE_LIMIT = { recordings: 64, bytes: 400 * 2 ** 20 };

/** The store, and the recordings in it that are folded in memory. */
export class Library {
  private opened: Store | undefined;
  /** Least recently used first. */
  private readonly recordings = new Map<string, OpenRecording>();

  constructor(
    readonly home: string,
    private readonly notify: (message: string) => void,
  ) {}

  /** Opened on first use, so that a command which stores nothing leaves nothing. */
  get store(): Store {
    return (this.opened ??= new Store(this.home, this.notify));
  }

  get isOpen(): boolean {
    return this.opened !== undefined;
  }

  create(info: RecordingInfo): OpenRecording {
    return this.keep(new OpenRecording(this.store, info, false));
  }

  /** A recording with all that is stored of it folded. */
  get(id: string): OpenRecording {
    let recording = this.recordings.get(id);
    if (recording && (recording.writing || !recording.isStored)) return recording;
    const stored = this.store.history.find(id);
    if (!stored) throw new UserError('This recording has been deleted.', 'not-found');
    const fresh = !recording;
    recording ??= new OpenRecording(this.store, stored.info, true);
    recording.pinned = stored.pinned;
    recording.catchUp();
    if (stored.status === 'cut' && recording.fold.openExchanges.size > 0) recording.commit(recording.cutFrames());
    // The program stopped between its last frames and their summary.
    else if (stored.status === 'cut' && fresh) recording.saveSummary(summarize(recording.fold, stored.pinned));
    return this.keep(recording);
  }

  loaded(id: string): OpenRecording | undefined {
    return this.recordings.get(id);
  }

  loadedOf(agent: string): string[] {
    return [...this.recordings].flatMap(([id, { fold, isStored }]) =>
      isStored && fold.info.agent === agent ? id : [],
    );
  }

  /** Those that another process is writing. */
  liveElsewhere(): string[] {
    return [...this.recordings].flatMap(([id, { writing, fold }]) => (!writing && fold.openExchanges.size ? id : []));
  }

  forget(id: string): void {
    this.recordings.delete(id);
  }

  private keep(recording: OpenRecording): OpenRecording {
    const { id } = recording.fold.info;
    const known = this.recordings.delete(id);
    if (!known) this.makeRoom();
    this.recordings.set(id, recording);
    return recording;
  }

  private makeRoom(): void {
    const idle = [...this.recordings.values()].filter(({ writing, isStored }) => !writing && isStored);
    let bytes = idle.reduce((sum, { fold }) => sum + fold.bytes, 0);
    for (const [position, { fold }] of idle.entries()) {
      const count = idle.length - position;
      if (count <= 1 || (count <= IDLE_LIMIT.recordings && bytes <= IDLE_LIMIT.bytes)) return;
      bytes -= fold.bytes;
      this.forget(fold.info.id);
    }
  }
}
