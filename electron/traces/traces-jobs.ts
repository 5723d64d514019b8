import type { Outline } from '../../shared/traces/compare/comparison';
import { recordingJson } from '../../shared/traces/recording-json';
import type { ExportFormat } from '../../shared/traces/trace';
import type { JobContext } from '../recorder/jobs';
import type { ExportOptions } from './export-file';
import { choicesOf } from './select-frames';
import { Transfer } from './transfer';

export type TraceJobs = ReturnType<typeof jobs>;

const transfers = new Map<string, Transfer>();

async function running<Result>(id: string, work: (transfer: Transfer) => Promise<Result>): Promise<Result> {
  const transfer = new Transfer();
  transfers.set(id, transfer);
  try {
    return await work(transfer);
  } finally {
    transfers.delete(id);
  }
}

// Exporting follows many a call, and should not pay for loading the readers.
const exporter = (): Promise<typeof import('./export-file')> => import('./export-file');

// oxlint-disable-next-line typescript/explicit-function-return-type -- TraceJobs is inferred from this table.
export function jobs(context: JobContext) {
  const outline = async (recordingId: string): Promise<Outline> =>
    (await import('./outline-of')).outlineOf(context.library.get(recordingId).views, new Transfer());
  return {
    preview: (id: string, options: ExportOptions) =>
      running(id, async (transfer) => (await exporter()).previewExport(context, options, transfer)),
    export: (id: string, options: ExportOptions & { path: string; format: ExportFormat }) =>
      running(id, async (transfer) => (await exporter()).exportFile(context, options, transfer)),
    import: (id: string, path: string, name: string) =>
      running(id, async (transfer) => (await import('./import-file')).importFile(context, path, name, transfer)),
    bugReport: (id: string, options: ExportOptions) =>
      running(id, async (transfer) => (await exporter()).bugReportOn(context, options, transfer)),

    outline,
    async compare(before: string, after: string) {
      const { compareOutlines } = await import('../../shared/traces/compare/compare-outlines');
      return compareOutlines(await outline(before), await outline(after));
    },
    choices: (recordingId: string) => choicesOf(context.library, recordingId),
    json: (recordingId: string) => recordingJson(context.library.get(recordingId).fold),

    /** From 0 to 1. Undefined while the size of the work is not known. */
    progress(id: string) {
      const transfer = transfers.get(id);
      return transfer?.total ? Math.min(1, transfer.done / transfer.total) : undefined;
    },
    cancel(id: string) {
      const transfer = transfers.get(id);
      if (transfer) transfer.cancelled = true;
    },
  };
}
