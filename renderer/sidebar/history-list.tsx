import { Pin, PinOff, SquareArrowOutUpRight, Trash2, type LucideIcon } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import type { RecordingSummary } from '../../shared/recording/views';
import { features } from '../app/registry';
import { useActiveRecordingId } from '../app/tab-store';
import { host } from '../host/host';
import { outcomeOf } from '../recording/outcome-of';
import {
  attempt,
  Button,
  classes,
  ContextMenu,
  Dot,
  Pending,
  UntrustedText,
  useNow,
  usePaged,
  VirtualList,
  type MenuItem,
} from '../ui';
import { deleteRecordings, NO_FILTER, openFromHistory, togglePin, useHistoryFilter } from './history-actions';
import { HistoryFilters } from './history-filters';
import styles from './sidebar.module.css';

const ROW_HEIGHT = 44;

function age(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes} m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} d`;
}

function menuOf(recording: RecordingSummary): MenuItem[] {
  return [
    { label: 'Open', icon: SquareArrowOutUpRight, shortcut: 'Enter', run: () => openFromHistory(recording) },
    {
      label: recording.pinned ? 'Unpin' : 'Pin',
      icon: recording.pinned ? PinOff : Pin,
      shortcut: 'P',
      run: () => togglePin(recording),
    },
    ...features.flatMap((feature) => feature.historyMenu?.(recording) ?? []),
    'separator',
    { label: 'Delete', icon: Trash2, shortcut: 'Delete', danger: true, run: () => deleteRecordings([recording.id]) },
  ];
}

export function HistoryList(): ReactNode {
  const filter = useHistoryFilter();
  const list = usePaged(filter, (page) => host.engine.recordings.list({ ...filter, ...page }), {
    on: { historyChanged: true, recordingChanged: ({ summary }): boolean => isStale(summary) },
    every: 100,
  });
  const [cursor, setCursor] = useState<number>();
  const activeId = useActiveRecordingId();
  const now = useNow(20_000);
  const selected = cursor === undefined ? undefined : list.at(cursor);

  // A stream changes its recording many times a second, and its line only a few times in all.
  function isStale(summary: RecordingSummary): boolean {
    const shown = list.items.find(({ id }) => id === summary.id);
    return shown
      ? shown.title !== summary.title || outcomeOf(shown).label !== outcomeOf(summary).label
      : !!filter.state;
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!selected || event.ctrlKey || event.metaKey || event.altKey) return;
    const remove = (): Promise<void> => deleteRecordings([selected.id]);
    const action = { Enter: openFromHistory, p: togglePin, Delete: remove, Backspace: remove }[event.key];
    if (!action) return;
    event.preventDefault();
    void attempt(() => action(selected));
  }

  if (list.total === undefined) return <Pending error={list.error} />;
  const filtered = Object.values(filter).some(Boolean);
  if (list.total === 0 && !filtered) return <p className={styles.empty}>Each call is recorded here.</p>;
  return (
    <>
      <HistoryFilters />
      {list.total === 0 ? (
        <p className={styles.empty}>
          No recording matches.{' '}
          <Button variant="link" onClick={() => useHistoryFilter.setState(NO_FILTER)}>
            Show all
          </Button>
        </p>
      ) : (
        <ContextMenu items={selected ? menuOf(selected) : []}>
          <VirtualList
            label="History"
            className={styles.history}
            count={list.total}
            rowHeight={ROW_HEIGHT}
            onRange={list.onRange}
            selected={cursor}
            onSelect={setCursor}
            onKeyDown={onKeyDown}
            rowProps={(index) => ({
              className: classes(styles.line, list.at(index)?.id === activeId && styles.active),
              onPointerDown: () => setCursor(index),
            })}
            renderRow={(index) => {
              const recording = list.at(index);
              return recording ? (
                <HistoryLine recording={recording} now={now} />
              ) : (
                <span className="visually-hidden">Loading</span>
              );
            }}
          />
        </ContextMenu>
      )}
    </>
  );
}

function HistoryLine({ recording, now }: { recording: RecordingSummary; now: number }): ReactNode {
  const { label, tone } = outcomeOf(recording);
  return (
    <div className={styles.entry} onClick={() => attempt(() => openFromHistory(recording))}>
      <Dot tone={tone} pulse={recording.status === 'live'} />
      <span className="truncate">
        <UntrustedText text={recording.title} />
      </span>
      <span className={styles.age} title={new Date(recording.startedAt).toLocaleString()}>
        {recording.pinned && <Pin role="img" aria-label="Pinned" aria-hidden={false} />}
        {age(now - recording.startedAt)}
      </span>
      <span className={classes('truncate', styles.about)}>
        {label} ·{' '}
        {recording.errors > 0 && tone !== 'danger' && (
          <>
            <span className={styles.errors}>{formatCount(recording.errors, 'error')}</span> ·{' '}
          </>
        )}
        {recording.kind === 'run' && 'in a run · '}
        {recording.kind === 'tap' && 'tapped · '}
        {recording.kind === 'trace' && 'from a file · '}
        <UntrustedText text={recording.agentName} />
      </span>
      {/* An option may hold no control of its own. The keyboard has P and Delete. */}
      <span aria-hidden className={styles.lineTools}>
        <Tool
          icon={recording.pinned ? PinOff : Pin}
          title={recording.pinned ? 'Unpin' : 'Pin'}
          run={() => togglePin(recording)}
        />
        <Tool icon={Trash2} title="Delete" run={() => deleteRecordings([recording.id])} />
      </span>
    </div>
  );
}

function Tool({ icon: Icon, title, run }: { icon: LucideIcon; title: string; run(): unknown }): ReactNode {
  return (
    <span
      title={title}
      onClick={(event) => {
        event.stopPropagation();
        void attempt(run);
      }}
    >
      <Icon />
    </span>
  );
}
