import type { HistoryQuery, RowFilter } from '../../shared/api/recordings';
import { SecretSet } from '../../shared/masking/secret-set';
import type { RecordingInfo } from '../../shared/recording/views';
import { found } from '../../shared/views/contents';
import { outcomeJson, outcomeOf } from '../../shared/views/outcome';
import { recordedRequest } from '../../shared/views/recorded-request';
import { overviewOf } from '../../shared/views/summary';
import { transcriptOf } from '../../shared/views/transcript';
import { conversationOf } from './conversation';
import { Intake } from './intake';
import { JOBS, type JobContext, type JobFeature } from './jobs';
import { Library } from './library';
import type { OpenRecording } from './open-recording';

export type RecorderMethods = ReturnType<typeof createRecorderMethods>;

/** All that the recorder does, in whichever thread it runs. Arguments and results are plain data. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- RecorderMethods is inferred from this table.
export function createRecorderMethods(home: string, notify: (message: string) => void) {
  const library = new Library(home, notify);
  const secrets = new SecretSet();
  const intake = new Intake(library, secrets);
  const context: JobContext = { library, secrets, intake };
  const viewsOf = (id: string): OpenRecording['views'] => library.get(id).views;

  return {
    addSecrets: (values: string[]) => secrets.add(values),
    append: (id: string, segment: Uint8Array, info?: RecordingInfo) => intake.append(id, segment, info),
    reopen: (id: string) => intake.reopen(id),

    getDocument: (kind: string, key: string) => library.store.getDocument(kind, key),
    putDocument: (kind: string, key: string, text: string) => library.store.putDocument(kind, key, text),
    deleteDocument: (kind: string, key: string) => library.store.deleteDocument(kind, key),
    listDocuments: (kind: string) => library.store.listDocuments(kind),

    list: (query: HistoryQuery) => library.store.history.list(query),
    pin(id: string, pinned: boolean) {
      library.store.history.pin(id, pinned);
      const loaded = library.loaded(id);
      if (loaded) loaded.pinned = pinned;
    },
    setRemoved: (ids: string[], removed: boolean) => library.store.history.setRemoved(ids, removed ? Date.now() : null),
    purge: (removedBefore?: number) => library.store.purge(removedBefore).forEach((id) => library.forget(id)),
    diskUse: () => ({
      recordings: library.store.history.list({ offset: 0, limit: 0 }).total,
      bytes: library.store.bytesOnDisk(),
      folder: home,
    }),
    /** Undefined unless another process has written. Otherwise, the recordings in view that it is writing. */
    changesElsewhere: () =>
      library.store.changedElsewhere()
        ? library.liveElsewhere().map((id) => overviewOf(library.get(id).fold, false).summary)
        : undefined,

    info: (id: string) => library.get(id).fold.info,
    overview(id: string) {
      const { fold, pinned } = library.get(id);
      return overviewOf(fold, pinned);
    },
    rows: (id: string, filter: RowFilter, offset: number | 'end', limit: number) =>
      viewsOf(id)
        .rowList(filter)
        .page(filter.expanded ?? [], offset, limit),
    locate: (id: string, filter: RowFilter, event: number) =>
      viewsOf(id)
        .rowList(filter)
        .locate(filter.expanded ?? [], event),
    event: (id: string, event: number, whole = false) => viewsOf(id).event(event, whole),
    taskAt(id: string, event: number) {
      const { fold, contents } = viewsOf(id);
      return contents.taskAt(found(fold.timeline.events[event]));
    },
    artifacts: (id: string, offset: number, limit: number) => viewsOf(id).artifacts(offset, limit),
    exchanges: (id: string, offset: number, limit: number) => viewsOf(id).exchanges(offset, limit),
    conversation: (id: string, offset: number, limit: number) => conversationOf(library, id, offset, limit),
    findings: (id: string) => library.get(id).fold.findings.all(),
    read: (id: string, ref: string, offset: number, length: number) => viewsOf(id).contents.read(ref, offset, length),
    transcript: (id: string, fromEvent: number) => transcriptOf(library.get(id).fold, fromEvent),

    /** How the call that began with an exchange ended. */
    outcome: (id: string, firstExchange = 0) => outcomeOf(library.get(id).fold, firstExchange),
    outcomeJson: (id: string, firstExchange = 0) => outcomeJson(library.get(id).fold, firstExchange),
    request: (id: string, index: number) => recordedRequest(viewsOf(id), index),

    /** Runs one of a feature's jobs beside the folds. Use `recorderJobs` for a typed view of them. */
    async job(feature: JobFeature, name: string, args: unknown[]) {
      const table = (await JOBS[feature]()).jobs(context) as Record<string, (...given: unknown[]) => unknown>;
      return table[name]!(...args);
    },

    close() {
      if (library.isOpen) library.store.close();
    },
  };
}
