import { ListChecks, Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { STATES } from '../../shared/protocol/states';
import type { Composer } from '../composer/composer-extensions';
import { TextField } from '../composer/fields/text-field';
import { Button, EmptyState, IconButton, Menu, Notice, Select, stateLabel } from '../ui';
import { CheckResults } from './check-results';
import { checksOfRows, ROW_KINDS, rowsOf, type CheckRow, type RowKind } from './check-rows';
import styles from './checks.module.css';
import { checksOf } from './saved-link';
import { judgeTab, useVerdicts } from './tab-verdicts';

const STATE_OPTIONS = STATES.map((value) => ({ value: value as string, label: stateLabel(value) }));

export function ChecksSection({ draft, tabId, update }: Composer): ReactNode {
  const checks = checksOf(draft);
  // The rows hold what is half typed, for as long as they still stand for the draft's checks.
  const [typed, setTyped] = useState({ tabId, checks, rows: rowsOf(checks) });
  const rows = typed.checks === checks && typed.tabId === tabId ? typed.rows : rowsOf(checks);
  const verdict = useVerdicts((all) => all[tabId]);

  function setRows(next: CheckRow[]): void {
    const text = checksOfRows(next);
    setTyped({ tabId, checks: text, rows: next });
    update((latest) => ({ ...latest, extras: { ...latest.extras, checks: text } }));
  }

  const items = (Object.keys(ROW_KINDS) as RowKind[]).map((kind) => ({
    label: ROW_KINDS[kind].title,
    disabled: !ROW_KINDS[kind].repeats && rows.some((row) => row.kind === kind),
    run: () => setRows([...rows, { kind, first: kind === 'state' ? 'completed' : '' }]),
  }));
  const add = (
    <Menu items={items} align="start">
      <Button size="small" icon={Plus}>
        Add check
      </Button>
    </Menu>
  );
  if (rows.length === 0 && !verdict?.results?.length && !verdict?.problem) {
    return (
      <EmptyState icon={ListChecks} title="No checks yet" actions={add}>
        Say what a good reply looks like. Checks are made after each Send, and in every run.
      </EmptyState>
    );
  }
  return (
    <div className={styles.section}>
      {verdict?.problem && <Notice tone="danger">{verdict.problem}</Notice>}
      {!!verdict?.results?.length && <CheckResults results={verdict.results} recordingId={verdict.recordingId} />}
      {rows.map((row, index) => (
        <Row
          key={index}
          row={row}
          onChange={(change) => setRows(rows.with(index, { ...row, ...change }))}
          onRemove={() => setRows(rows.toSpliced(index, 1))}
        />
      ))}
      <div className="row">
        {add}
        {verdict && verdict.checks !== checks && (
          <Button size="small" variant="ghost" onClick={() => judgeTab(tabId)}>
            Check the last reply
          </Button>
        )}
      </div>
    </div>
  );
}

function Row(props: { row: CheckRow; onChange(change: Partial<CheckRow>): void; onRemove(): void }): ReactNode {
  const { row, onChange, onRemove } = props;
  const { title, fields } = ROW_KINDS[row.kind];
  return (
    <div role="group" aria-label={title} className={styles.check}>
      <span className={styles.title}>{title}</span>
      <IconButton icon={X} label={`Remove the check “${title}”`} onClick={onRemove} />
      <div className={styles.fields}>
        {row.kind === 'state' && (
          <Select
            label="Final state"
            value={row.first}
            options={STATE_OPTIONS}
            onChange={(first) => onChange({ first })}
          />
        )}
        {fields.map(([label, example], index) => (
          <TextField
            key={label}
            mono
            label={label}
            placeholder={example}
            multiline={row.kind === 'dataSchema' || row.first.includes('\n')}
            value={(index === 0 ? row.first : row.second) ?? ''}
            onChange={(text) => onChange(index === 0 ? { first: text } : { second: text })}
          />
        ))}
      </div>
    </div>
  );
}
