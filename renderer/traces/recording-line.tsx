import type { ReactNode } from 'react';
import { BINDING_LABELS } from '../../shared/protocol/wire';
import type { RecordingSummary } from '../../shared/recording/views';
import { revealInvisible } from '../ui';
import styles from './traces.module.css';

/** Enough to tell two runs of one request apart. */
export function RecordingLine({ summary }: { summary: RecordingSummary }): ReactNode {
  const { title, agentName, binding, version, startedAt, kind, state, errorName } = summary;
  const when = new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
  const about = [
    when,
    errorName ?? state,
    binding && `${BINDING_LABELS[binding]} ${version}`,
    kind === 'trace' && 'from a file',
    agentName,
  ];
  return (
    <span className={styles.recordingLine}>
      <span className="truncate">{revealInvisible(title)}</span>
      <small className="truncate muted">{revealInvisible(about.filter(Boolean).join(' · '))}</small>
    </span>
  );
}
