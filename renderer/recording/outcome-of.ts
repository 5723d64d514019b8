import type { RecordingSummary } from '../../shared/recording/views';
import { STATE_TONES, stateLabel, type Tone } from '../ui';

/** How a recording stands, in a word. */
export function outcomeOf({ state, errorName, status, events }: RecordingSummary): { label: string; tone: Tone } {
  if (errorName) return { label: errorName, tone: 'danger' };
  if (status === 'cut') return { label: 'interrupted', tone: 'warning' };
  if (state) return { label: stateLabel(state), tone: STATE_TONES[state] };
  if (status === 'live') return { label: 'waiting', tone: 'accent' };
  return events > 0 ? { label: 'answered', tone: 'success' } : { label: 'no task', tone: 'neutral' };
}
