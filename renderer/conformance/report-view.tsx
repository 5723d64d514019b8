import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeTally, isClean, isRunning, tally, type CheckReport } from '../../shared/conformance/check-report';
import { updateTab, type Tab } from '../app/tab-store';
import { openSignIn } from '../auth/open-sign-in';
import { openCardTab } from '../card/open-card';
import { Some } from '../card/parts';
import { FindingCard } from '../recording/finding-card';
import { attempt, Badge, Button, EmptyState, LEVEL_TONES, Notice, Tabs, UntrustedText } from '../ui';
import { ComparisonTable } from './comparison-table';
import styles from './conformance.module.css';
import { EvidenceButtons } from './evidence-buttons';
import { InterfaceGrid } from './interface-grid';
import type { CheckTabData } from './open-check';
import { ProbeTable } from './probe-table';

type Section = NonNullable<CheckTabData['section']>;

export function ReportView({ tab, report }: { tab: Tab<CheckTabData>; report: CheckReport }): ReactNode {
  const { section = 'findings' } = tab.data;
  const { findings, probes, comparison } = report;
  const show = (next: Section): void => updateTab<CheckTabData>(tab.id, { section: next });
  const summary = <Summary report={report} showProbes={() => show('probes')} />;
  if (report.scope === 'grid') return summary;
  const { failed } = tally(probes);
  const differing = comparison.filter(({ differs }) => differs).length;
  return (
    <Tabs<Section>
      label="Check results"
      value={section}
      onChange={show}
      actions={!isRunning(report) && <span className="muted">{describeTally(probes)}</span>}
      tabs={[
        {
          id: 'findings',
          label: 'Findings',
          badge: findings[0] && <Badge tone={LEVEL_TONES[findings[0].level]}>{findings.length}</Badge>,
        },
        { id: 'probes', label: 'Probes', badge: failed > 0 && <Badge tone="danger">{failed}</Badge> },
        {
          id: 'bindings',
          label: 'Bindings compared',
          badge: differing > 0 && <Badge tone="danger">{differing}</Badge>,
        },
      ]}
    >
      {section === 'findings' && summary}
      {section === 'probes' && <ProbeTable report={report} />}
      {section === 'bindings' && <ComparisonTable report={report} />}
    </Tabs>
  );
}

function Summary({ report, showProbes }: { report: CheckReport; showProbes(): void }): ReactNode {
  const { agent: address, findings, obstacles, notes, grid, scope } = report;
  const { notTested } = tally(report.probes);
  const signIn = grid.some(({ declared, observed }) => declared && observed === 'needs-sign-in') && (
    <Button size="small" onClick={() => attempt(() => openSignIn({ address }))}>
      Sign in
    </Button>
  );
  return (
    <div className="scroll" role="region" aria-label="Summary" tabIndex={0}>
      <div className={styles.page}>
        <Remarks tone="danger" title="The check is incomplete" lines={obstacles} actions={signIn} />
        <Remarks tone="warning" title="Left undone" lines={notes} />
        <InterfaceGrid grid={grid} />
        <Some of={findings}>
          {(finding, index) => (
            <FindingCard
              key={index}
              finding={{ ...finding, message: `${finding.on.join(', ') || 'Card'}: ${finding.message}` }}
              actions={
                finding.evidence ? (
                  <EvidenceButtons evidence={finding.evidence} />
                ) : (
                  <Button variant="ghost" size="small" onClick={() => openCardTab(address, { section: 'findings' })}>
                    Show in card
                  </Button>
                )
              }
            />
          )}
        </Some>
        {findings.length === 0 && isClean(report) && scope === 'all' && (
          <EmptyState
            icon={CircleCheck}
            tone="success"
            title="No findings"
            className={styles.clean}
            actions={<Button onClick={showProbes}>See the probes</Button>}
          >
            Nothing was wrong in the card, the traffic or any probe that could run. Not tested: {notTested}.
          </EmptyState>
        )}
      </div>
    </div>
  );
}

interface RemarksProps {
  tone: 'danger' | 'warning';
  title: string;
  lines: string[];
  actions?: ReactNode;
}

function Remarks({ lines, ...notice }: RemarksProps): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Notice {...notice}>
      {lines.map((line) => (
        <p key={line}>
          <UntrustedText text={line} />
        </p>
      ))}
    </Notice>
  );
}
