import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CardFinding } from '../../shared/card/card-report';
import { MuteButton, MutedRules } from '../doctor/muted-rules';
import { FindingCard } from '../recording/finding-card';
import { Badge, Button, EmptyState, LEVEL_TONES } from '../ui';
import { Some } from './parts';

interface FindingsProps {
  address: string;
  findings: CardFinding[];
  onShow?(pointer: string): void;
}

export function Findings({ address, findings, onShow }: FindingsProps): ReactNode {
  return (
    <div className="stack">
      {findings.length === 0 && (
        <EmptyState icon={CircleCheck} tone="success" title="No findings">
          The card follows the specification, as far as can be told without calling the agent.
        </EmptyState>
      )}
      <Some of={findings}>
        {(finding) => (
          <FindingCard
            key={finding.rule + finding.message}
            finding={finding}
            actions={
              <>
                <MuteButton agent={address} rule={finding.rule} />
                {onShow && finding.pointer && (
                  <Button variant="ghost" size="small" onClick={() => onShow(finding.pointer)}>
                    Show in source
                  </Button>
                )}
              </>
            }
          />
        )}
      </Some>
      <MutedRules agent={address} />
    </div>
  );
}

/** Findings come worst first. */
export function FindingsBadge({ findings }: { findings: CardFinding[] }): ReactNode {
  return findings[0] && <Badge tone={LEVEL_TONES[findings[0].level]}>{findings.length}</Badge>;
}
