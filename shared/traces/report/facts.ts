import type { Fold } from '../../fold/fold';
import { excerpt, formatCount, formatDuration } from '../../format';
import { isJsonObject } from '../../json/json';
import { readJsonBody } from '../../protocol/json-body';
import { BINDING_LABELS } from '../../protocol/wire';
import type { Row } from '../../recording/views';
import type { RecordingViews } from '../../views/recording-views';
import type { Removal } from '../trace';

/** What a bug report or a page is made from. */
export interface ReportSource {
  recordings: RecordingViews[];
  removed: Removal[];
  createdBy: string;
  /** For text that was joined from several frames, and so can spell a secret that no frame holds. */
  maskText(text: string): string;
}

/** The values are untrusted. */
export function factsOf(fold: Fold): [name: string, value: string][] {
  const { info, task, problem, exchanges, timeline } = fold;
  const calls = exchanges.flatMap(({ call }) => call ?? []);
  const distinct = (values: string[]): string => [...new Set(values)].slice(0, 6).join(', ');
  const card = readJsonBody(info.card ?? '').json;
  const version = isJsonObject(card) && typeof card.version === 'string' ? ` ${card.version}` : '';
  const facts: [string, string | undefined][] = [
    ['Agent', info.agentName + version],
    ['Address', info.agent],
    ['Binding', distinct(calls.map(({ binding }) => BINDING_LABELS[binding]))],
    ['A2A version', distinct(calls.map((call) => call.version))],
    ['Task', task && `${task.id} (${task.state})`],
    ['Error', problem?.error?.name],
    ['Recorded', new Date(info.startedAt).toISOString()],
    ['Length', `${formatCount(timeline.payloadCount, 'event')} in ${formatDuration(fold.duration)}`],
  ];
  return facts.filter((fact): fact is [string, string] => !!fact[1]);
}

export function arrowOf({ kind, source }: Pick<Row, 'kind' | 'source'>): string {
  return source === 'push' ? '⇠' : kind === 'request' ? '→' : '←';
}

/** Words of our own, such as `push status completed`. */
export function headingOf({ source, label, state, mark }: Row): string {
  return [(source === 'push' || source === 'poll') && source, label, state, mark].filter(Boolean).join(' ');
}

export function describeRemoved(removed: readonly Removal[]): string {
  return removed.map(({ label, count }) => `${label} × ${formatCount(count)}`).join(', ');
}

export function describeNotFound(text: string): string {
  return `“${excerpt(text, 40)}” was found in no request or reply. Upper and lower case count.`;
}
