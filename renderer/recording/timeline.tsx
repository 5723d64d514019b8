import { ArrowDown, SearchX } from 'lucide-react';
import { memo, useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { isStopped } from '../../shared/protocol/states';
import type { Row } from '../../shared/recording/views';
import { Button, classes, EmptyState, Pending, Split, VirtualList, type VirtualListHandle } from '../ui';
import { Inspector } from './inspector';
import { showEvent, type PaneStore, type Selection } from './pane-state';
import { toggled } from './timeline-filters';
import { TimelineRow } from './timeline-row';
import styles from './timeline.module.css';
import { useRows } from './use-rows';

const ANSWERS = new Set(['artifact', 'message', 'result']);

function selectionOf(row: Row): Selection {
  return { event: row.event, whole: !row.nested };
}

/**
 * What the user most likely came to read, from the latest call. An error has the banner, so what came before it wins.
 * Unreadable bytes show nowhere else, so they count as an answer.
 */
function latestAnswer(rows: Row[]): Row | undefined {
  const lastCall = rows.slice(
    Math.max(
      0,
      rows.findLastIndex((row) => row.kind === 'request'),
    ),
  );
  const outer = lastCall.filter((row) => !row.nested && !row.mark);
  return (
    outer.findLast(
      (row) =>
        ANSWERS.has(row.kind) ||
        row.kind === 'invalid' ||
        (isStopped(row.state) && row.state !== 'completed' && row.title),
    ) ??
    outer.findLast((row) => row.kind === 'error') ??
    outer.findLast((row) => row.kind === 'task' || (row.kind === 'status' && row.title)) ??
    outer.at(-1)
  );
}

export const Timeline = memo(function Timeline({
  recordingId,
  store,
}: {
  recordingId: string;
  store: PaneStore;
}): ReactNode {
  const { filter, follow, selection: chosen } = useStore(store);
  const list = useRef<VirtualListHandle>(null);
  const { page, error, at, onRange } = useRows(recordingId, store, list);
  // A row that the keyboard has reached, until it is loaded.
  const [cursor, setCursor] = useState<number>();
  const [suggested, setSuggested] = useState<Row>();
  const [endInView, setEndInView] = useState(true);

  const answer = follow || !suggested ? latestAnswer(page?.rows ?? []) : suggested;
  if (answer && answer.event !== suggested?.event) setSuggested(answer);
  const selection = chosen ?? (answer && selectionOf(answer));
  const held = page?.rows.findIndex((row) => row.event === selection?.event && row.nested !== selection.whole) ?? -1;
  const selected = cursor ?? (held >= 0 ? page!.offset + held : undefined);

  const reached = cursor === undefined ? undefined : at(cursor);
  useEffect(() => {
    if (!reached) return;
    store.setState({ selection: selectionOf(reached), exchange: reached.exchange });
    setCursor(undefined);
  }, [store, reached]);

  function toggle(row: Row): void {
    store.setState({ follow: false, filter: { ...filter, expanded: toggled(filter.expanded, row.event) } });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = selected === undefined ? undefined : at(selected);
    if (!row || event.ctrlKey || event.metaKey) return;
    const keys = ['Enter', ' ', row.expanded ? 'ArrowLeft' : 'ArrowRight'];
    if (row.count > 1 && !row.nested && keys.includes(event.key)) toggle(row);
    else if (row.nested && event.key === 'ArrowLeft')
      showEvent(store, Math.max(...filter.expanded!.filter((run) => run <= row.event)));
    else return;
    event.preventDefault();
  }

  if (!page) return <Pending error={error} />;
  const mixed = page.rows.some(({ source }) => source !== page.rows[0]!.source);
  const filtered = !!(filter.search || filter.kinds || filter.sources);
  return (
    <Split id="inspector" direction="vertical" size="44%" min={[84, 110]}>
      {page.total === 0 ? (
        <EmptyState
          icon={SearchX}
          title={filtered ? 'No event matches' : 'No events yet'}
          actions={
            filtered && (
              <Button size="small" onClick={() => store.setState({ filter: {} })}>
                Show all events
              </Button>
            )
          }
        />
      ) : (
        <div className={classes('fill', styles.frame)}>
          <VirtualList
            ref={list}
            label="Events"
            count={page.total}
            rowHeight={26}
            follow={follow}
            onFollow={(next) => store.setState({ follow: next })}
            onRange={(start, end) => {
              onRange(start, end);
              setEndInView(end === page.total);
            }}
            selected={selected}
            onSelect={setCursor}
            onKeyDown={onKeyDown}
            rowProps={() => ({ className: styles.option })}
            renderRow={(index) => <TimelineRow row={at(index)} mixed={mixed} onToggle={toggle} />}
          />
          {!follow && !endInView && (
            <Button
              size="small"
              icon={ArrowDown}
              className={styles.latest}
              onClick={() => store.setState({ follow: true })}
            >
              Latest
            </Button>
          )}
        </div>
      )}
      <Inspector
        recordingId={recordingId}
        store={store}
        event={selection?.event}
        whole={selection?.whole}
        pointer={selection?.pointer}
      />
    </Split>
  );
});
