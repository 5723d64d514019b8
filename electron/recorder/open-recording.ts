import { NO_BYTES } from '../../shared/bytes';
import { Fold } from '../../shared/fold/fold';
import { CUT_FAILURE } from '../../shared/fold/problem';
import { Amendments } from '../../shared/masking/amendments';
import type { SecretSet } from '../../shared/masking/secret-set';
import { SpreadSecrets } from '../../shared/masking/spread-secrets';
import type { Frame } from '../../shared/recording/frame';
import { packSegment, unpackSegment } from '../../shared/recording/segment';
import type { RecordingInfo, RecordingSummary } from '../../shared/recording/views';
import { messageOf } from '../../shared/user-error';
import { found } from '../../shared/views/contents';
import { RecordingViews } from '../../shared/views/recording-views';
import { searchTextOf, summarize } from '../../shared/views/summary';
import { MUTED_RULES, parseMutedRules } from '../doctor/muted-rules';
import type { Store } from '../store/store';
import { asBuffer } from '../system/buffers';

/** While a recording is live, its line in history is rewritten this often, and whenever its state changes. */
const SUMMARY_INTERVAL = 500;

/** One recording with its fold in memory. Frames are committed before they are folded. */
export class OpenRecording {
  views: RecordingViews;
  pinned = false;
  /** This process has open exchanges in it. */
  writing = false;
  /** Storing failed, and the fold is ahead of the store. */
  broken = false;
  private saved: { at: number; summary?: RecordingSummary } = { at: 0 };
  private lastLoaded: { position: number; frames: readonly Frame[] } | undefined;

  constructor(
    private readonly store: Store,
    info: RecordingInfo,
    /** False until the first frames are committed. */
    private stored: boolean,
  ) {
    this.views = this.emptyViews(info);
    this.applyMutes();
  }

  get fold(): Fold {
    return this.views.fold;
  }

  /** A conformance check answers for every rule, whatever the user would rather not see. */
  applyMutes(): void {
    const { info, findings } = this.fold;
    if (info.kind !== 'check') findings.mute(parseMutedRules(this.store.getDocument(MUTED_RULES, info.agent)));
  }

  get isStored(): boolean {
    return this.stored;
  }

  /** Folds what is stored but not yet folded: all of it on reopening, or what another process has added. */
  catchUp(): void {
    const { store, fold } = this;
    for (let segment; (segment = store.segments.load(fold.info.id, fold.segments));) {
      fold.apply(unpackSegment(segment).map(quickToSearch));
    }
  }

  /** Ends the exchanges that a stopped program left open, so that every reader sees where the recording was cut. */
  cutFrames(meta = CUT_FAILURE): Frame[] {
    const time = this.fold.duration;
    return [...this.fold.openExchanges].map(({ index }) => ({
      kind: 'error',
      exchange: index,
      time,
      meta,
      bytes: NO_BYTES,
    }));
  }

  commit(frames: readonly Frame[], packed = packSegment(frames)): RecordingSummary {
    const { store, fold } = this;
    const { id } = fold.info;
    store.transaction(() => {
      if (!this.stored) store.history.add(fold.info, summarize(fold));
      if (!this.writing) store.history.claim(id);
      store.segments.add(id, fold.segments, packed);
    });
    this.stored = true;
    this.lastLoaded = { position: fold.segments, frames };
    fold.apply(frames.map(quickToSearch));
    const summary = summarize(fold, this.pinned);
    if (!this.writing || this.isOutdated(summary)) this.saveSummary(summary);
    this.writing = fold.openExchanges.size > 0;
    return summary;
  }

  /**
   * Masks in the store the secrets that only several events together spell. Returns whether there was one, in which
   * case the fold has been replaced and the database's log still holds the pieces.
   */
  maskSpreadSecrets(secrets: SecretSet, fromEvent = 0): boolean {
    const { store, fold } = this;
    const { id } = fold.info;
    const amendments = new Amendments();
    new SpreadSecrets(secrets, decodeBase64).read(this.views, amendments, fromEvent);
    const positions = amendments.segmentsOf(id);
    if (positions.length === 0) return false;
    store.transaction(() => {
      for (const position of positions) {
        const segment = found(store.segments.load(id, position));
        amendments.apply(id, position, unpackSegment(segment));
        store.segments.overwrite(id, position, segment);
      }
    });
    this.lastLoaded = undefined;
    this.views = this.emptyViews(fold.info);
    this.fold.findings.mute(fold.findings.muted);
    this.catchUp();
    this.saveSummary(summarize(this.fold, this.pinned));
    return true;
  }

  saveSummary(summary: RecordingSummary): void {
    const { store, fold } = this;
    const contextIds = new Set([fold.contextId, fold.task?.contextId].flatMap((id) => id ?? []));
    store.transaction(() => store.history.update(summary, searchTextOf(fold, summary), contextIds));
    this.saved = { at: performance.now(), summary };
  }

  frames(position: number): readonly Frame[] {
    if (this.lastLoaded?.position !== position) {
      const frames = unpackSegment(found(this.store.segments.load(this.fold.info.id, position)));
      this.lastLoaded = { position, frames };
    }
    return this.lastLoaded.frames;
  }

  private emptyViews(info: RecordingInfo): RecordingViews {
    const fold = new Fold(info, (error) =>
      this.store.notify(`A2A Lens failed on part of a recording, which is stored but not shown: ${messageOf(error)}`),
    );
    return new RecordingViews(fold, { loadSegment: (position) => this.frames(position), decodeBase64 });
  }

  private isOutdated({ status, state }: RecordingSummary): boolean {
    const { at, summary } = this.saved;
    return status !== summary?.status || state !== summary.state || performance.now() - at > SUMMARY_INTERVAL;
  }
}

/** Buffer finds line ends with memchr, several times faster than Uint8Array does. */
function quickToSearch(frame: Frame): Frame {
  const { kind, bytes } = frame;
  return kind === 'chunk' ? { ...frame, bytes: asBuffer(bytes) } : frame;
}

const NOT_BASE64 = /[^\w+/=\r\n-]/;

// Buffer is quicker than Uint8Array.fromBase64 on very small and very large parts. It skips what it cannot read, so the
// text is searched only when the length shows that it did.
export function decodeBase64(text: string): Uint8Array | undefined {
  const bytes = Buffer.from(text, 'base64');
  if (bytes.length === Buffer.byteLength(text, 'base64') && text.length % 4 !== 1) return bytes;
  return NOT_BASE64.test(text) || !text.includes('\n') ? undefined : bytes;
}
