import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Level } from '../../shared/rules/finding';
import type { RecordingSlotProps } from '../app/feature';
import { contributions, Slots } from '../app/registry';
import { MuteButton, MutedRules } from '../doctor/muted-rules';
import { host } from '../host/host';
import { Button, classes, EmptyState, Pending, usePull, whenRecorded } from '../ui';
import { FindingCard } from './finding-card';
import styles from './recording.module.css';

const RANKS: Record<Level, number> = { error: 0, warning: 1, info: 2 };

export function Findings({ slot }: { slot: RecordingSlotProps }): ReactNode {
  const { recordingId } = slot;
  const { agent, kind } = slot.overview.summary;
  const mutable = kind !== 'check';
  const { data, error } = usePull(
    [recordingId, slot.overview.findingCount],
    () => host.engine.recordings.findings({ recordingId }),
    whenRecorded(recordingId, { every: 200, keep: true }),
  );
  if (!data) return <Pending error={error} />;
  return (
    <div role="group" aria-label="Findings" tabIndex={0} className={classes('scroll', 'stack', styles.padded)}>
      {data.length === 0 && (
        <EmptyState icon={CircleCheck} tone="success" title="No findings">
          Each event is checked against the specification as it arrives.
        </EmptyState>
      )}
      {data
        .toSorted((a, b) => RANKS[a.level] - RANKS[b.level])
        .map((finding) => (
          <FindingCard
            key={`${finding.rule} ${finding.event} ${finding.pointer}`}
            finding={finding}
            actions={
              <>
                <Slots of={contributions('findingActions')} props={{ ...slot, finding }} />
                {mutable && <MuteButton agent={agent} rule={finding.rule} />}
                {finding.event !== undefined && (
                  <Button size="small" onClick={() => slot.showEvent(finding.event!, finding.pointer)}>
                    Show event
                  </Button>
                )}
              </>
            }
          />
        ))}
      {mutable && <MutedRules agent={agent} />}
    </div>
  );
}
