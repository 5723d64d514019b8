import { randomUUID } from 'node:crypto';
import type { Exported, ExportFormat, Imported } from '../../shared/traces/trace';
import type { Core } from '../engine/core';
import { recorderJobs } from '../recorder/recorder';
import type { ExportOptions } from './export-file';
import type { TraceJobs } from './traces-jobs';

export interface Watching {
  /** Cancels the work, which then rejects with the code `cancelled` and leaves nothing behind. */
  signal?: AbortSignal;
  /** From 0 to 1. */
  onProgress?(share: number): void;
}

type Jobs = ReturnType<typeof recorderJobs<TraceJobs>>;

const PROGRESS_MILLISECONDS = 100;

export function traceJobs(core: Core): Jobs {
  return recorderJobs<TraceJobs>(core.recorder, 'traces');
}

/** Writes recordings to a file, by default as a trace. One that is still live is written as far as it has come. */
export async function exportTrace(
  core: Core,
  {
    signal,
    onProgress,
    format = 'a2atrace',
    ...options
  }: ExportOptions & Watching & { path: string; format?: ExportFormat },
): Promise<Exported> {
  await prepare(core, options);
  return watched(core, { signal, onProgress }, (jobs, id) => jobs.export(id, { ...options, format }));
}

export async function previewExport(core: Core, options: ExportOptions, watching: Watching = {}): Promise<Exported> {
  await prepare(core, options);
  return watched(core, watching, (jobs, id) => jobs.preview(id, options));
}

export async function bugReportOn(core: Core, options: ExportOptions): Promise<string> {
  await prepare(core, options);
  return watched(core, {}, (jobs, id) => jobs.bugReport(id, options));
}

/** Opens a trace or a HAR file into recordings of the kind `trace`. `name` is what a refusal calls the file. */
export async function importTrace(
  core: Core,
  path: string,
  { name = path, ...watching }: Watching & { name?: string } = {},
): Promise<Imported> {
  const imported = await watched(core, watching, (jobs, id) => jobs.import(id, path, name));
  core.emit('historyChanged', undefined);
  return imported;
}

async function prepare(core: Core, { recordingIds }: ExportOptions): Promise<void> {
  // A secret that was saved after the recording was made can stand in it unmasked.
  if (core.workspace) await core.access.profiles.rememberAll();
  // What could be stored of a recording is worth exporting even when the rest could not.
  await Promise.allSettled(recordingIds.map(async (id) => core.recordings.working(id)?.flush()));
}

async function watched<Result>(
  core: Core,
  { signal, onProgress }: Watching,
  start: (jobs: Jobs, id: string) => Promise<Result>,
): Promise<Result> {
  const jobs = traceJobs(core);
  const id = randomUUID();
  const result = start(jobs, id);
  // A recorder that has failed shows in the result.
  const look = async (): Promise<void> => {
    if (signal?.aborted) return jobs.cancel(id);
    const share = await jobs.progress(id);
    if (share !== undefined) onProgress?.(share);
  };
  const lookQuietly = (): void => void look().catch(() => {});
  const timer = onProgress && setInterval(lookQuietly, PROGRESS_MILLISECONDS);
  if (signal?.aborted) lookQuietly();
  signal?.addEventListener('abort', lookQuietly);
  try {
    return await result;
  } finally {
    clearInterval(timer);
    signal?.removeEventListener('abort', lookQuietly);
  }
}
