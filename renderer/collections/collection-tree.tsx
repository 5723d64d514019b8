import { ChevronDown, ChevronRight, CircleAlert, Ellipsis, Play } from 'lucide-react';
import { useMemo, useState, type ComponentProps, type DragEvent, type KeyboardEvent, type ReactNode } from 'react';
import { isWithin, parentOf } from '../../shared/collections/paths';
import { describeProblem } from '../../shared/collections/problem';
import { formatCount } from '../../shared/format';
import { activeTab, useTabs } from '../app/tab-store';
import type { RequestData } from '../composer/request-data';
import { attempt, classes, ContextMenu, UntrustedText, VirtualList } from '../ui';
import { keyOf, setExpanded, useCollections } from './collection-store';
import { menuOf, move, openRequestFile, remove, rename } from './item-actions';
import { openSource } from './open-tabs';
import { OperationTag } from './operation-tag';
import { openRun } from './run-store';
import { linkOf } from './saved-link';
import { treeRows, type TreeRow } from './tree-rows';
import styles from './tree.module.css';

const ROW_HEIGHT = 26;
type Side = 'before' | 'into' | 'after';

function activate(row: TreeRow): unknown {
  useCollections.setState({ current: row.root });
  if (row.kind === 'request') return openRequestFile(row);
  setExpanded(row, !row.open);
  return row.problem && !row.open && openSource(row);
}

function siblingsOf({ root, path }: TreeRow): string[] {
  const { items } = useCollections.getState().views!.find((view) => view.root === root)!;
  return items.map((item) => item.path).filter((other) => parentOf(other) === parentOf(path));
}

function drop(dragged: TreeRow, target: TreeRow, side: Side): Promise<void> {
  if (side === 'into') return move(dragged, target.path);
  const others = siblingsOf(target).filter((path) => path !== dragged.path);
  return move(dragged, parentOf(target.path), others[others.indexOf(target.path) + (side === 'after' ? 1 : 0)]);
}

function openMenuAt(element: Element | null | undefined): void {
  const { left, bottom } = element!.getBoundingClientRect();
  element!.dispatchEvent(
    new MouseEvent('contextmenu', { bubbles: true, cancelable: true, clientX: left, clientY: bottom }),
  );
}

export function CollectionTree(): ReactNode {
  const { views = [], expanded, search = '' } = useCollections();
  const rows = useMemo(() => treeRows(views, expanded, search), [views, expanded, search]);
  const [cursor, setCursor] = useState<string>();
  const [drag, setDrag] = useState<{ row: TreeRow; over?: string; side?: Side }>();
  const active = useTabs((tabs) => {
    const draft = (activeTab(tabs)?.data as Partial<RequestData> | undefined)?.draft;
    const link = draft && linkOf(draft);
    return link && keyOf(link);
  });
  const index = rows.findIndex((row) => keyOf(row) === cursor);
  const current = rows[index];

  function onKeyDown(event: KeyboardEvent): void {
    if (!current) return;
    const { root, path, open } = current;
    const shift = (by: number): unknown => {
      const siblings = siblingsOf(current);
      const next = siblings[siblings.indexOf(path) + by];
      return path && next && drop(current, { ...current, path: next }, by < 0 ? 'before' : 'after');
    };
    const actions: Record<string, () => unknown> = event.altKey
      ? { ArrowUp: () => shift(-1), ArrowDown: () => shift(1) }
      : {
          Enter: () => activate(current),
          ArrowRight: () => open === false && setExpanded(current, true),
          ArrowLeft: () => (open ? setExpanded(current, false) : setCursor(keyOf({ root, path: parentOf(path) }))),
          F2: () => rename(current),
          Delete: () => path && remove(current),
        };
    if (!actions[event.key]) return;
    event.preventDefault();
    void attempt(actions[event.key]!);
  }

  function onDragOver(event: DragEvent, row: TreeRow): void {
    if (drag?.row.root !== row.root || isWithin(row.path, drag.row.path)) return;
    event.preventDefault();
    const at = (event.clientY - event.currentTarget.getBoundingClientRect().top) / ROW_HEIGHT;
    const into = row.path === '' || (row.kind === 'folder' && at > 0.3 && (row.open || at < 0.7));
    setDrag({ row: drag.row, over: keyOf(row), side: into ? 'into' : at < 0.5 ? 'before' : 'after' });
  }

  function rowProps(at: number): ComponentProps<'div'> {
    const row = rows[at]!;
    const key = keyOf(row);
    return {
      role: 'treeitem',
      'aria-level': row.depth + 1,
      'aria-expanded': row.open,
      'aria-posinset': undefined,
      'aria-setsize': undefined,
      title: row.problem ? describeProblem(row.problem) : row.path || row.root,
      className: classes(styles.row, key === active && styles.active, drag?.over === key && styles[drag.side!]),
      draggable: row.path !== '',
      onClick: () => (setCursor(key), attempt(() => activate(row))),
      onContextMenu: () => setCursor(key),
      onDragStart: () => setDrag({ row }),
      onDragOver: (event) => onDragOver(event, row),
      onDrop: () => drag?.over === key && attempt(() => drop(drag.row, row, drag.side!)),
      onDragEnd: () => setDrag(undefined),
    };
  }

  if (rows.length === 0) return <p className={styles.empty}>No request matches.</p>;
  return (
    <ContextMenu items={menuOf(current ?? rows[0]!)}>
      <div
        className={styles.frame}
        style={{ height: rows.length * ROW_HEIGHT }}
        data-searching={useCollections.getState().search !== undefined}
      >
        <VirtualList
          role="tree"
          label="Collections"
          className={styles.tree}
          count={rows.length}
          rowHeight={ROW_HEIGHT}
          selected={current && index}
          onSelect={(at) => setCursor(keyOf(rows[at]!))}
          onKeyDown={onKeyDown}
          rowProps={rowProps}
          renderRow={(at) => <Line row={rows[at]!} />}
        />
      </div>
    </ContextMenu>
  );
}

function Line({ row }: { row: TreeRow }): ReactNode {
  const { root, path, name, kind, depth, open, operation, problem, requests } = row;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <div className={styles.line} style={{ paddingLeft: 4 + depth * 10 }}>
      {kind === 'folder' ? <Chevron aria-hidden /> : <OperationTag operation={operation} />}
      <span className={classes('grow truncate', depth === 0 && styles.top)}>
        <UntrustedText text={name} />
      </span>
      {problem && kind === 'folder' && <CircleAlert role="img" aria-label="Broken" className={styles.problem} />}
      {!!requests && <span className={styles.count}>{formatCount(requests)}</span>}
      {/* The keyboard reaches both through the row's menu. */}
      <span aria-hidden className={styles.tools} onClick={(event) => event.stopPropagation()}>
        <span title="Run" onClick={() => openRun({ root, path, name, matrix: false })}>
          <Play />
        </span>
        <span title="More" onClick={({ currentTarget }) => openMenuAt(currentTarget)}>
          <Ellipsis />
        </span>
      </span>
    </div>
  );
}
