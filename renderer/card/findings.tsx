import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CardFinding } from '../../shared/card/card-report';
import { FindingCard } from '../recording/finding-card';
import { Badge, Button, EmptyState, LEVEL_TONES } from '../ui';
import { Some } from './parts';

export function Findings({ findings, onShow }: { findings: CardFinding[]; onShow?(pointer: string): void }): ReactNode {
  if (findings.length === 0) {
    return (
      <EmptyState icon={CircleCheck} tone="success" title="No findings">
        The card follows the specification, as far as can be told without calling the agent.
      </EmptyState>
    );
  }
  return (
    <div className="stack">
      <Some of={findings}>
        {(finding) => (
          <FindingCard
            key={finding.rule + finding.message}
            finding={finding}
            actions={
              onShow &&
              finding.pointer && (
                <Button variant="ghost" size="small" onClick={() => onShow(finding.pointer)}>
                  Show in source
                </Button>
              )
            }
          />
        )}
      </Some>
    </div>
  );
}

/** Findings come worst first. */
export function FindingsBadge({ findings }: { findings: CardFinding[] }): ReactNode {
  return findings[0] && <Badge tone={LEVEL_TONES[findings[0].level]}>{findings.length}</Badge>;
}
