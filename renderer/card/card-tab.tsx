import { useEffect, useMemo, useState, useSyncExternalStore, type ReactNode } from 'react';
import type { CardReport, CardView } from '../../shared/card/card-report';
import { readCard } from '../../shared/card/read-card';
import { updateTab, type Tab } from '../app/tab-store';
import { host } from '../host/host';
import { Badge, Pending, Split, Tabs, usePull } from '../ui';
import { CardHeader } from './card-header';
import { Changes, type Baseline } from './changes';
import { Extended } from './extended';
import { Findings, FindingsBadge } from './findings';
import type { CardSection, CardTabData } from './open-card';
import { Overview } from './overview';
import { Signatures } from './signatures';
import { DiffPane, SourcePane } from './source-pane';
import { useCardView } from './use-card-view';
import styles from './card.module.css';

/** The editor takes a noticeable time to open more characters than this, so it waits to be asked. */
const LONG_SOURCE = 500_000;
const NO_ROOM_FOR_SOURCE = matchMedia('(width < 1150px)');

function onRoomChange(listener: () => void): () => void {
  NO_ROOM_FOR_SOURCE.addEventListener('change', listener);
  return () => NO_ROOM_FOR_SOURCE.removeEventListener('change', listener);
}

export default function CardTab({ tab }: { tab: Tab<CardTabData> }): ReactNode {
  const { data, error } = useCardView(tab.data.address);
  return data ? <CardPage tab={tab} view={data} /> : <Pending error={error} />;
}

/** The last edit that could be checked, and why a later one could not. */
function useCheckedDraft(
  address: string,
  draft: string | undefined,
): { text?: string; report?: CardReport; error?: string } {
  const [settled, setSettled] = useState(draft);
  const [good, setGood] = useState<{ text: string; report: CardReport }>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(draft), 200);
    if (draft === undefined) setGood(undefined);
    return () => clearTimeout(timer);
  }, [draft]);
  const { error } = usePull(
    settled,
    async () => setGood({ text: settled!, report: await host.engine.agents.check({ address, text: settled! }) }),
    { on: { agentsChanged: true } },
  );
  return draft === undefined ? {} : { ...good, error };
}

function CardPage({ tab, view }: { tab: Tab<CardTabData>; view: CardView }): ReactNode {
  const narrow = useSyncExternalStore(onRoomChange, () => NO_ROOM_FOR_SOURCE.matches);
  const {
    address,
    draft,
    hideSource = (narrow || view.agent.card.length > LONG_SOURCE) && draft === undefined,
  } = tab.data;
  const change = (patch: Partial<CardTabData>): void => updateTab<CardTabData>(tab.id, patch);
  const [reveal, setReveal] = useState<{ pointer: string }>();
  const [other, setOther] = useState<Baseline>();
  const edited = useCheckedDraft(address, draft);
  const text = edited.text ?? view.agent.card;
  const report = edited.report ?? view;
  const card = useMemo(() => readCard(text), [text]);

  const { previous, extended } = view;
  const offersExtended = card.capabilities.extendedAgentCard || extended !== undefined;
  const section = tab.data.section === 'extended' && !offersExtended ? 'overview' : (tab.data.section ?? 'overview');
  const baseline = other ?? (previous && { ...previous, name: 'Before' });
  const [before, after] =
    section === 'extended' && extended
      ? [view.agent.card, extended.text]
      : section === 'changes'
        ? [baseline?.text, text]
        : [];
  const diff = useMemo(
    (): [string, string] | undefined => (before && after ? [before, after] : undefined),
    [before, after],
  );
  const show = (pointer: string): void => {
    change({ hideSource: false });
    setReveal({ pointer });
  };

  const tabs: { id: CardSection; label: string; badge?: ReactNode }[] = [
    { id: 'overview', label: 'Overview' },
    { id: 'findings', label: 'Findings', badge: <FindingsBadge findings={report.findings} /> },
    { id: 'signatures', label: 'Signatures' },
    { id: 'changes', label: 'Changes', badge: previous && <Badge tone="accent">1</Badge> },
    ...(offersExtended ? [{ id: 'extended' as const, label: 'Extended' }] : []),
  ];
  const page = (
    <Tabs label="Card sections" tabs={tabs} value={section} onChange={(id) => change({ section: id })}>
      <div className="scroll" tabIndex={0} key={section}>
        <div className={styles.page}>
          {section === 'overview' && (
            <Overview view={view} card={card} report={report} open={(id) => change({ section: id })} />
          )}
          {section === 'findings' && <Findings address={view.agent.address} findings={report.findings} onShow={show} />}
          {section === 'signatures' && <Signatures address={address} report={report} onShow={show} />}
          {section === 'changes' && <Changes baseline={baseline} diff={diff} onCompare={setOther} />}
          {section === 'extended' && <Extended address={address} extended={extended} diff={diff} />}
        </div>
      </div>
    </Tabs>
  );
  return (
    <div className="fill">
      <CardHeader
        view={view}
        card={card}
        sourceShown={!hideSource}
        toggleSource={() => change({ hideSource: !hideSource })}
      />
      <Split id="card" size="58%" min={[380, 240]}>
        {page}
        {!hideSource &&
          (diff ? (
            <DiffPane
              diff={diff}
              title={section === 'extended' ? 'Public → extended' : `${baseline!.name} → this card`}
            />
          ) : (
            <SourcePane
              source={view.agent.card}
              draft={draft}
              error={edited.error}
              findings={report.findings}
              reveal={reveal}
              onChange={(value) => change({ draft: value })}
            />
          ))}
      </Split>
    </div>
  );
}
