import { z } from 'zod';
import type { Comparison } from '../traces/compare/comparison';
import { EXPORT_FORMATS, SCOPES, type ExportChoices, type Exported, type Imported } from '../traces/trace';
import { method } from './method';

const selection = z.object({
  recordingIds: z.array(z.string()).min(1),
  scope: z.enum(SCOPES).optional(),
  exchange: z.number().int().nonnegative().optional(),
  mask: z.array(z.string()).optional(),
  withoutFiles: z.boolean().optional(),
});
export type ExportSelection = z.infer<typeof selection>;

/** The caller names a transfer, to hear of its progress and to cancel it. */
const transfer = { transferId: z.string() };

export const tracesApi = {
  choices: method(z.object({ recordingId: z.string() })).returns<ExportChoices>(),
  /** What an export would hold and leave out. */
  preview: method(selection.extend(transfer)).returns<Exported>(),
  export: method(
    selection.extend({ ...transfer, path: z.string(), format: z.enum(EXPORT_FORMATS) }),
  ).returns<Exported>(),
  bugReport: method(selection).returns<string>(),
  /** A trace or a HAR file. `name` is what a refusal calls it. */
  open: method(z.object({ ...transfer, path: z.string(), name: z.string() })).returns<Imported>(),
  /** The transfer rejects with the code `cancelled`, and leaves nothing behind. */
  cancel: method(z.object(transfer)).returns(),
  compare: method(z.object({ before: z.string(), after: z.string() })).returns<Comparison>(),
};

export interface TraceEvents {
  /** `share` runs from 0 to 1. */
  transferProgressed: { transferId: string; share: number };
}
