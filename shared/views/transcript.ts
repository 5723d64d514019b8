import type { ArtifactVersion } from '../fold/artifact-record';
import type { Fold } from '../fold/fold';
import { textOf } from '../fold/parts';
import type { TimelineEvent } from '../fold/timeline';
import { isStopped } from '../protocol/states';
import type { Row } from '../recording/views';
import { describeRow } from './describe-row';

/** Characters of text that is no event: room for a stack trace, but not for a dumped file. */
const MOST_STRAY = 8000;

/** A row to print, or more text of the row above. */
export interface TranscriptEntry {
  /** Tells the runs apart, when several grow at once. */
  run: number;
  row: Row;
  /** The whole text of a message or artifact, where the row has only its start. */
  text: string;
}

/** The events from `fromEvent` on, for a reader that prints them as they come. Chunks in a row become one entry. */
export function transcriptOf(fold: Fold, fromEvent: number): { entries: TranscriptEntry[]; next: number } {
  const { events } = fold.timeline;
  const entries: TranscriptEntry[] = [];
  for (let index = fromEvent; index < events.length; index++) {
    const event = events[index]!;
    if (!event.run) continue;
    const last = entries[entries.length - 1];
    if (last?.run === event.run.index) last.text += wordsOf(event);
    else entries.push({ run: event.run.index, row: describeRow(event, event.run), text: wordsOf(event) });
    if (event.kind === 'task' && !event.mark) entries.push(...artifactsFirstSeenAt(event));
  }
  return { entries, next: events.length };
}

function wordsOf(event: TimelineEvent): string {
  const { kind, parts, mark, artifact, exchange, run } = event;
  if (kind === 'result') return JSON.stringify(exchange.result, null, 2);
  if (event.stray)
    return `${event.stray.slice(0, MOST_STRAY).trimEnd()}${event.stray.length > MOST_STRAY ? '…' : ''}\n`;
  if (mark || kind === 'request' || (kind === 'task' && run?.events[0] !== event)) return '';
  if (artifact && artifact.record.shown !== artifact && artifact.record.shown.lane !== artifact.lane) return '';
  const replaces = artifact && artifact.chunks === 1 && run?.events[0] !== event;
  return (replaces ? '\n' : '') + readable(parts);
}

function readable(parts: TimelineEvent['parts']): string {
  if (parts.every((part) => part.data === undefined && part.url === undefined)) return textOf(parts);
  return parts.map((part) => part.text ?? `${part.url ?? JSON.stringify(part.data, null, 2) ?? ''}\n`).join('');
}

/** What a snapshot brings that no chunk has shown. */
function artifactsFirstSeenAt(event: TimelineEvent): TranscriptEntry[] {
  return [...(event.task?.artifacts.values() ?? [])].flatMap((record) => {
    const version = record.versions.findLast((candidate) => candidate.partEvents[0] === event.index);
    const news = record.streamed
      ? record.snapshot === 'different'
      : version && isFirstSettled(version, record.versions);
    if (!version || !news) return [];
    const [first] = version.parts;
    const title = first?.filename || version.header.name || record.id;
    const row = { ...describeRow(event), kind: 'artifact', label: 'artifact', state: undefined, title } as const;
    const detail = first?.mediaType ?? '';
    return { run: -1 - record.index, row: { ...row, detail, finding: undefined }, text: readable(version.parts) };
  });
}

/** A polled artifact is printed once, when its task has stopped, unless the first sight of it is all there is. */
function isFirstSettled(version: ArtifactVersion, versions: ArtifactVersion[]): boolean {
  if (!isStopped(version.snapshotState)) return version.lane.source === 'call';
  const before = versions[version.index - 1];
  return (
    !before || before.weight !== version.weight || !(isStopped(before.snapshotState) || before.lane.source === 'call')
  );
}
