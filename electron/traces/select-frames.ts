import type { Fold } from '../../shared/fold/fold';
import { formatCount } from '../../shared/format';
import type { Frame } from '../../shared/recording/frame';
import { unpackSegment } from '../../shared/recording/segment';
import { TRACE_LIMITS } from '../../shared/traces/limits';
import { exchangesIn, requestGroupsOf } from '../../shared/traces/select-exchanges';
import type { ExportChoices, RecordingStream, Scope } from '../../shared/traces/trace';
import { UserError } from '../../shared/user-error';
import { found } from '../../shared/views/contents';
import { describeRow } from '../../shared/views/describe-row';
import type { RecordingViews } from '../../shared/views/recording-views';
import type { Library } from '../recorder/library';
import type { Transfer } from './transfer';

export interface Selection {
  /** Each becomes a recording of its own in the file. */
  recordingIds: string[];
  /** By default `recording`. A task or a conversation is gathered from every recording of its context. */
  scope?: Scope;
  /** Any exchange of the request or task that is meant. By default, the latest. */
  exchange?: number;
}

/** Some exchanges of one stored recording, as far as it had come when they were chosen. */
export interface Part {
  views: RecordingViews;
  fold: Fold;
  segments: number;
  exchanges?: Set<number>;
}

/** Masks in place the chosen frames of one stored segment. */
export type Amend = (recordingId: string, segment: number, frames: Frame[]) => void;
/** Looks through the parts, in order of time, for what no single frame shows. */
type Examine = (parts: Part[]) => Amend;

export async function selectFrames(
  library: Library,
  selection: Selection,
  transfer: Transfer,
  examine: Examine,
): Promise<RecordingStream[]> {
  if (selection.recordingIds.length === 0) throw new UserError('There is no recording to export.', 'usage');
  if (selection.recordingIds.length > TRACE_LIMITS.recordings) {
    throw new UserError(`One file takes at most ${formatCount(TRACE_LIMITS.recordings, 'recording')}.`, 'usage');
  }
  const recordings: RecordingStream[] = [];
  for (const id of selection.recordingIds) {
    const { fold, views } = library.get(id);
    const parts = partsOf(library, views, selection);
    const startedAt = Math.floor(Math.min(...parts.map(startOf)));
    const { agent, agentName, title, card } = fold.info;
    for (const part of parts) transfer.total += part.fold.bytes;
    const amend = examine(parts.toSorted((a, b) => startOf(a) - startOf(b)));
    const batches = merge(library, parts, amend, startedAt, transfer);
    recordings.push({ info: { agent, agentName, startedAt, title, card }, batches });
    await transfer.advance(0);
  }
  return recordings;
}

function partsOf(library: Library, views: RecordingViews, { scope = 'recording', exchange }: Selection): Part[] {
  const { fold } = views;
  const part = (of: RecordingViews, exchanges?: Set<number>): Part => ({
    views: of,
    fold: of.fold,
    segments: of.fold.segments,
    exchanges,
  });
  const groups = scope === 'recording' ? [] : requestGroupsOf(fold);
  if (groups.length === 0) return [part(views)];
  const chosen =
    exchange === undefined
      ? groups.at(-1)!
      : found(groups.find((group) => group.exchanges.some(({ index }) => index === exchange)));
  const taskId = (exchange === undefined ? fold.task?.id : undefined) ?? chosen.taskId;
  if (scope === 'request' || (scope === 'task' && taskId === undefined)) return [part(views, exchangesIn([chosen]))];

  const ids = idsInContext(library, fold, fold.tasks.get(taskId ?? '')?.contextId);
  const all = ids.map((id) => library.get(id).views);
  if (scope === 'conversation') return all.map((each) => part(each));
  return all
    .map((each) => part(each, exchangesIn(requestGroupsOf(each.fold).filter((group) => group.taskId === taskId))))
    .filter(({ exchanges }) => exchanges!.size > 0);
}

function idsInContext(library: Library, fold: Fold, contextId = fold.contextId): string[] {
  const { info } = fold;
  // Two traces of one conversation are two accounts of it, not two parts.
  return contextId === undefined || info.kind === 'trace'
    ? [info.id]
    : library.store.history.inContext(info, contextId);
}

export function choicesOf(library: Library, id: string): ExportChoices {
  const { fold } = library.get(id);
  return {
    requests: requestGroupsOf(fold).map(({ first }) => ({
      exchange: first.index,
      title: describeRow(fold.timeline.events[first.event]!).title,
    })),
    hasTask: fold.task !== undefined,
    recordingsInContext: idsInContext(library, fold).length,
  };
}

function startOf({ fold, exchanges }: Part): number {
  const first = exchanges && fold.exchanges.find(({ index }) => exchanges.has(index));
  return fold.info.startedAt + (first?.timing.start ?? 0);
}

/** The parts as one recording: in order of time, with exchanges numbered from 0. */
async function* merge(
  library: Library,
  parts: Part[],
  amend: Amend,
  startedAt: number,
  transfer: Transfer,
): AsyncGenerator<Frame[]> {
  let cursors = parts.map((part) => ({
    ...part,
    offset: part.fold.info.startedAt - startedAt,
    numbers: new Map<number, number>(),
    frames: [] as Frame[],
    at: 0,
    position: 0,
  }));
  type Cursor = (typeof cursors)[number];
  const nextTime = ({ frames, at, offset }: Cursor): number => offset + frames[at]!.time;
  let begun = 0;

  for (;;) {
    for (const cursor of cursors) {
      while (cursor.at === cursor.frames.length && cursor.position < cursor.segments) {
        const { id } = cursor.fold.info;
        const frames = unpackSegment(found(library.store.segments.load(id, cursor.position)));
        cursor.frames = frames.filter(({ exchange }) => cursor.exchanges?.has(exchange) ?? true);
        amend(id, cursor.position++, cursor.frames);
        cursor.at = 0;
        await transfer.advance(frames.reduce((sum, { bytes }) => sum + bytes.length, 0));
      }
    }
    cursors = cursors.filter(({ at, frames }) => at < frames.length);
    if (cursors.length === 0) return;

    const batch: Frame[] = [];
    let next: Cursor;
    do {
      next = cursors.reduce((earliest, cursor) => (nextTime(cursor) < nextTime(earliest) ? cursor : earliest));
      const time = Math.max(0, Math.round(nextTime(next) * 1000) / 1000);
      const frame = next.frames[next.at++]!;
      if (frame.kind === 'request') next.numbers.set(frame.exchange, begun++);
      batch.push({ ...frame, time, exchange: next.numbers.get(frame.exchange)! });
    } while (next.at < next.frames.length);
    yield batch;
  }
}
