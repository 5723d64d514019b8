import type { Handlers } from '../../shared/api/method';
import type { tracesApi } from '../../shared/api/traces';
import type { Core } from '../engine/core';
import { bugReportOn, exportTrace, importTrace, previewExport, traceJobs, type Watching } from './traces';

export function handlers(core: Core): Handlers<typeof tracesApi> {
  const running = new Map<string, { aborter: AbortController; done: Promise<unknown> }>();
  core.onClose(() => Promise.allSettled([...running.values()].map(({ aborter, done }) => (aborter.abort(), done))));

  function transfer<Result>(transferId: string, start: (watching: Watching) => Promise<Result>): Promise<Result> {
    const aborter = new AbortController();
    const onProgress = (share: number): void => core.emit('transferProgressed', { transferId, share });
    const done = start({ signal: aborter.signal, onProgress }).finally(() => running.delete(transferId));
    running.set(transferId, { aborter, done });
    return done;
  }

  return {
    choices: ({ recordingId }) => traceJobs(core).choices(recordingId),
    preview: ({ transferId, ...options }) => transfer(transferId, (watching) => previewExport(core, options, watching)),
    export: ({ transferId, ...options }) =>
      transfer(transferId, (watching) => exportTrace(core, { ...options, ...watching })),
    bugReport: (options) => bugReportOn(core, options),
    open: ({ transferId, path, name }) =>
      transfer(transferId, (watching) => importTrace(core, path, { name, ...watching })),
    cancel: ({ transferId }) => running.get(transferId)?.aborter.abort(),
    compare: ({ before, after }) => traceJobs(core).compare(before, after),
  };
}
