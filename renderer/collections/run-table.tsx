import { Check, Minus, X } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Difference, RequestResult } from '../../shared/collections/run-results';
import { formatDuration } from '../../shared/format';
import { Badge, classes, StateBadge, UntrustedText, VirtualList } from '../ui';
import styles from './collections.module.css';
import { OperationTag } from './operation-tag';

const MARKS = {
  passed: [Check, 'success'],
  failed: [X, 'danger'],
  error: [X, 'danger'],
  skipped: [Minus, 'neutral'],
} as const;

interface RunTableProps {
  /** Each request's results, one a lane. */
  rows: RequestResult[][];
  differences: Map<string, Difference[]>;
  selected: number;
  shown: RequestResult;
  follow: boolean;
  onSelect(row: number, lane?: string): void;
}

export function VerdictMark({ result: { verdict, lane } }: { result: RequestResult }): ReactNode {
  const [Icon, tone] = MARKS[verdict];
  return <Icon role="img" aria-label={[lane, verdict].join(' ').trim()} data-tone={tone} className={styles.verdict} />;
}

export function RunTable({ rows, differences, selected, shown, follow, onSelect }: RunTableProps): ReactNode {
  const lanes = rows[0]!.flatMap(({ lane }) => lane ?? []);
  function changeLane({ key }: KeyboardEvent): void {
    const lane = lanes[lanes.indexOf(shown.lane!) + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? Infinity)];
    if (lane) onSelect(selected, lane);
  }
  function renderRow(index: number): ReactNode {
    const first = rows[index]![0]!;
    const { path, name, folders, operation, state, errorName, milliseconds } = first;
    return (
      <div className={styles.runRow}>
        {lanes.length === 0 && <VerdictMark result={first} />}
        <OperationTag operation={operation} />
        <span className="grow truncate">
          <UntrustedText text={name} />{' '}
          <span className={classes('muted', styles.folderName)}>
            <UntrustedText text={folders.join(' / ')} />
          </span>
        </span>
        {differences.has(path) && <Badge tone="warning">differs</Badge>}
        {lanes.map((lane) => {
          const result = rows[index]!.find((other) => other.lane === lane);
          return (
            <span
              key={lane}
              className={classes(styles.lane, result === shown && styles.shownLane)}
              onClick={(event) => (event.stopPropagation(), onSelect(index, lane))}
            >
              {result && <VerdictMark result={result} />}
            </span>
          );
        })}
        {lanes.length === 0 && (
          <>
            {state ? <StateBadge state={state} /> : errorName && <Badge>{errorName}</Badge>}
            <span className={styles.time}>{milliseconds !== undefined && formatDuration(milliseconds)}</span>
          </>
        )}
      </div>
    );
  }
  const header = lanes.length > 0 && (
    <div aria-hidden className={classes(styles.runRow, styles.runHeader)}>
      <span className="grow" />
      {lanes.map((lane) => (
        <span key={lane} className={styles.lane}>
          {lane.replace(' ', '\n')}
        </span>
      ))}
    </div>
  );
  return (
    <VirtualList
      label="Results"
      count={rows.length}
      rowHeight={30}
      header={header || undefined}
      selected={selected}
      follow={follow}
      onFollow={() => onSelect(selected, shown.lane)}
      onSelect={(index) => onSelect(index)}
      onKeyDown={changeLane}
      renderRow={renderRow}
    />
  );
}
