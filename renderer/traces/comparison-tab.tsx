import { ArrowLeftRight, ListX } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { isDifference, type ComparedRow, type Comparison, type Step } from '../../shared/traces/compare/comparison';
import { verdictOf } from '../../shared/traces/compare/verdict-of';
import { updateTab, type Tab } from '../app/tab-store';
import { CodeEditor } from '../editor/code-editor';
import { DiffView } from '../editor/diff-view';
import { host } from '../host/host';
import { openRecordingTab } from '../recording/open-recording';
import { useOverview } from '../recording/use-overview';
import {
  Badge,
  Button,
  Checkbox,
  EmptyState,
  IconButton,
  Pending,
  revealInvisible,
  Split,
  StateBadge,
  usePull,
  VirtualList,
} from '../ui';
import type { Tone, VirtualListHandle } from '../ui';
import type { ComparisonData } from './open-comparison';
import { RecordingLine } from './recording-line';
import styles from './traces.module.css';

const TONES: Partial<Record<ComparedRow['change'], Tone>> = { changed: 'warning', removed: 'danger', added: 'success' };
const LEVEL_TONES = { error: 'danger', warning: 'warning', info: 'accent' } as const;

export default function ComparisonTab({ tab }: { tab: Tab<ComparisonData> }): ReactNode {
  const { before, after } = tab.data;
  const { data, error } = usePull(`${before} ${after}`, () => host.engine.traces.compare({ before, after }), {
    on: { recordingChanged: ({ recordingId }) => recordingId === before || recordingId === after },
    every: 2000,
  });
  const swap = (): void => updateTab<ComparisonData>(tab.id, { before: after, after: before });
  if (!data) return <Pending error={error} />;
  return <Compared key={before} sides={tab.data} comparison={data} swap={swap} />;
}

function Compared({
  sides,
  comparison,
  swap,
}: {
  sides: ComparisonData;
  comparison: Comparison;
  swap(): void;
}): ReactNode {
  const { same, findings, unlisted } = comparison;
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  const [chosen, setChosen] = useState<number>();
  const rows = onlyDifferences ? comparison.rows.filter(isDifference) : comparison.rows;
  const [firstDifference] = useState(() => Math.max(0, rows.findIndex(isDifference)));
  const selected = chosen ?? firstDifference;
  const row = rows[selected];
  const list = useRef<VirtualListHandle>(null);
  useEffect(() => list.current?.reveal(firstDifference), [firstDifference]);
  const filter = (only: boolean): void => {
    setOnlyDifferences(only);
    setChosen(only ? 0 : Math.max(0, comparison.rows.indexOf(row!)));
  };
  return (
    <section aria-label="Comparison" className={styles.comparison}>
      <header className={styles.verdict}>
        <Badge tone={same ? 'success' : 'warning'}>{same ? 'Same' : 'Different'}</Badge>
        <p role="status" className="grow">
          {verdictOf(comparison)}
          {unlisted > 0 && ` The last ${formatCount(unlisted, 'difference')} are not listed.`}
        </p>
        {!same && <Checkbox label="Only differences" checked={onlyDifferences} onChange={filter} />}
        <IconButton icon={ArrowLeftRight} label="Swap sides" onClick={swap} />
      </header>
      <div className={styles.sides}>
        <span />
        <Side recordingId={sides.before} step={row?.before} findings={findings.removed} />
        <Side recordingId={sides.after} step={row?.after} findings={findings.added} />
      </div>
      {rows.length === 0 ? (
        <EmptyState icon={ListX} title={onlyDifferences ? 'No event differs' : 'Neither recording has an A2A event'} />
      ) : (
        <Split id="comparison" direction="vertical" size="50%">
          <VirtualList
            ref={list}
            className={styles.list}
            label="Compared events"
            count={rows.length}
            rowHeight={30}
            selected={selected}
            onSelect={setChosen}
            rowProps={() => ({ className: styles.option })}
            renderRow={(index) => <Line row={rows[index]!} />}
          />
          <Contents row={row} />
        </Split>
      )}
    </section>
  );
}

function Contents({ row }: { row?: ComparedRow }): ReactNode {
  const [before, after] = [row?.before?.content ?? '', row?.after?.content ?? ''];
  const about = { label: 'The selected event', language: 'plaintext' } as const;
  return row?.change === 'changed' ? (
    <DiffView {...about} before={before} after={after} />
  ) : (
    <CodeEditor {...about} value={before || after} readOnly />
  );
}

function Side(props: { recordingId: string; step?: Step; findings: Comparison['findings']['added'] }): ReactNode {
  const { recordingId, step, findings } = props;
  const summary = useOverview(recordingId).data?.summary;
  const show = (focusEvent?: number): void => openRecordingTab(recordingId, { title: summary?.title, focusEvent });
  const rules = new Map(findings.toReversed().map((finding) => [finding.rule, finding]));
  return (
    <div className={styles.side}>
      <div className="row">
        {summary && <RecordingLine summary={summary} />}
        <Button size="small" title="Show the selected event in its recording" onClick={() => show(step?.event)}>
          Open
        </Button>
      </div>
      {rules.size > 0 && (
        <div role="group" aria-label="Findings only here" className={styles.rules}>
          {[...rules.values()].reverse().map(({ rule, level, message, event }) => (
            <button key={rule} type="button" title={message} onClick={() => show(event)}>
              <Badge tone={LEVEL_TONES[level]}>{rule}</Badge>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function Line({ row }: { row: ComparedRow }): ReactNode {
  if (row.change === 'skipped') return <div className={styles.skipped}>{formatCount(row.count, 'equal event')}</div>;
  const tone = TONES[row.change];
  return (
    <div className={styles.line}>
      <span>{tone && <Badge tone={tone}>{row.change}</Badge>}</span>
      {[row.before, row.after].map((step, side) => (
        <span key={side} className={styles.step}>
          {step && <span className="muted">{step.label}</span>}
          {step?.state && <StateBadge state={step.state} />}
          {step && <span className="truncate">{revealInvisible(step.title)}</span>}
        </span>
      ))}
    </div>
  );
}
