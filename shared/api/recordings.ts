import { z } from 'zod';
import { STATES } from '../protocol/states';
import { SOURCES } from '../recording/frame';
import {
  EVENT_KINDS,
  RECORDING_KINDS,
  type ArtifactView,
  type Content,
  type EventDetail,
  type ExchangeView,
  type Overview,
  type RecordingSummary,
  type RowPage,
  type Turn,
} from '../recording/views';
import type { Finding } from '../rules/finding';
import { method } from './method';

const index = z.number().int().nonnegative();
const recording = z.object({ recordingId: z.string() });
const page = { offset: index, limit: index.max(1000) };
const ids = z.object({ recordingIds: z.array(z.string()) });

const historyQuery = z.object({
  search: z.string().optional(),
  agent: z.string().optional(),
  /** `error` finds calls that ended in an error. */
  state: z.enum([...STATES, 'error']).optional(),
  /** By default: call, run, tap and trace. */
  kinds: z.array(z.enum(RECORDING_KINDS)).optional(),
  ...page,
});
export type HistoryQuery = z.infer<typeof historyQuery>;

const rowFilter = z.object({
  kinds: z.array(z.enum(EVENT_KINDS)).optional(),
  sources: z.array(z.enum(SOURCES)).optional(),
  search: z.string().optional(),
  /** The first events of the runs that are open. */
  expanded: z.array(index).optional(),
});
export type RowFilter = z.infer<typeof rowFilter>;

export interface Page<Item> {
  total: number;
  items: Item[];
}

export const recordingsApi = {
  /** Pinned first, then newest first. */
  list: method(historyQuery).returns<Page<RecordingSummary>>(),
  pin: method(recording.extend({ pinned: z.boolean() })).returns(),
  /** Hides recordings until `restore`. They leave the disk a minute later. */
  remove: method(ids).returns(),
  restore: method(ids).returns(),
  diskUse: method(z.void()).returns<{ bytes: number; recordings: number; folder: string }>(),

  overview: method(recording).returns<Overview>(),
  /** `offset: 'end'` gives the last rows, for following a stream. */
  rows: method(
    recording.extend({ filter: rowFilter, offset: z.union([index, z.literal('end')]), limit: page.limit }),
  ).returns<RowPage>(),
  /** Where an event stands among the rows, and the first event of its run. Undefined when filtered out. */
  locate: method(recording.extend({ filter: rowFilter, event: index })).returns<
    { position: number; run: number } | undefined
  >(),
  /** `whole` asks for the run that starts at this event rather than the event alone. */
  event: method(recording.extend({ event: index, whole: z.boolean().optional() })).returns<EventDetail>(),
  /** The task as it stood after an event, as JSON. */
  taskAt: method(recording.extend({ event: index })).returns<Content | undefined>(),
  artifacts: method(recording.extend(page)).returns<Page<ArtifactView>>(),
  exchanges: method(recording.extend(page)).returns<Page<ExchangeView>>(),
  /** Every turn of the recording's context, from all recordings of that agent. */
  conversation: method(recording.extend(page)).returns<Page<Turn>>(),
  findings: method(recording).returns<Finding[]>(),
  /** At most 8 MiB a call. */
  read: method(
    recording.extend({ ref: z.string(), offset: index, length: index.max(8 * 2 ** 20) }),
  ).returns<Uint8Array>(),
  /** Fetches a part's URL into the recording, without credentials. Only ever on the user's click. */
  download: method(recording.extend({ url: z.string() })).returns<Content>(),
};

export interface RecordingEvents {
  /** Frames were committed. Pull what is in view. */
  recordingChanged: { recordingId: string; summary: RecordingSummary };
  /** A recording was added, finished, pinned or removed. */
  historyChanged: undefined;
}
