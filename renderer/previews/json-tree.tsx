import { ChevronDown, ChevronRight, ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { formatCount } from '../../shared/format';
import { childrenOf, findPointer, JsonOutline, pointerOf, printNode } from '../../shared/media/json-outline';
import type { JsonNode } from '../../shared/media/json-reader';
import { classes, CopyButton, IconButton, UntrustedText, VirtualList, type VirtualListHandle } from '../ui';
import styles from './data.module.css';
import { Detail, DETAIL_CHARACTERS, RowText } from './detail';
import frame from './preview.module.css';
import { Remark } from './remark';
import { rowsHeight } from './rows-height';

const ROW_HEIGHT = 20;
/** Rows kept in view below a revealed field. */
const CONTEXT_ROWS = 3;

interface JsonTreeProps {
  /** Grows in place. */
  nodes: readonly JsonNode[];
  /** The roots are records, counted from 1. */
  numbered: boolean;
  compact: boolean;
  pointer?: string;
  tools: HTMLElement | null;
}

export function JsonTree({ nodes, numbered, compact, pointer, tools }: JsonTreeProps): ReactNode {
  const list = useRef<VirtualListHandle>(null);
  const [collapsed, setCollapsed] = useState<ReadonlySet<number>>(new Set());
  const [selected, setSelected] = useState<number>();
  const { length } = nodes;
  const outline = useMemo(() => new JsonOutline(nodes, collapsed, length), [nodes, collapsed, length]);
  const found = useMemo(() => (pointer === undefined ? undefined : findPointer(nodes, pointer)), [nodes, pointer]);
  const target = found?.node;
  const current = selected === undefined ? undefined : nodes[selected];

  const [revealed, setRevealed] = useState<number>();
  if (revealed !== target) {
    setRevealed(target);
    setCollapsed(new Set());
    setSelected(target);
  }
  useEffect(() => {
    if (target === undefined) return;
    // The list knows its height only after its first render.
    let request = requestAnimationFrame(() => {
      list.current?.reveal(Math.min(target + CONTEXT_ROWS, nodes.length - 1));
      request = requestAnimationFrame(() => list.current?.reveal(target));
    });
    return () => cancelAnimationFrame(request);
  }, [nodes, target]);

  function toggle(node: number): void {
    const next = new Set(collapsed);
    if (!next.delete(node)) next.add(node);
    setCollapsed(next);
  }

  function collapseAll(): void {
    setCollapsed(new Set([...childrenOf(nodes, numbered ? -1 : 0)].filter((node) => nodes[node]!.children > 0)));
    setSelected(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (selected === undefined || !current || !['ArrowLeft', 'ArrowRight', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    const closed = collapsed.has(selected);
    const toggles = event.key === 'Enter' || (event.key === 'ArrowRight') === closed;
    if (current.children > 0 && toggles) return toggle(selected);
    const next = event.key === 'ArrowLeft' ? current.parent : selected + Math.min(current.children, 1);
    if (next < 0) return;
    setSelected(next);
    list.current!.reveal(outline.rowOf(next));
  }

  function renderRow(row: number): ReactNode {
    const index = outline.nodeAt(row);
    const node = nodes[index]!;
    const Chevron = collapsed.has(index) ? ChevronRight : ChevronDown;
    const name = node.depth > 0 ? String(node.key) : numbered ? `#${Number(node.key) + 1}` : undefined;
    return (
      <>
        <span className={styles.twist} style={{ marginLeft: `min(${node.depth * 14}px, 60%)` }}>
          {node.children > 0 && <Chevron aria-hidden onClick={() => toggle(index)} />}
        </span>
        <span className="truncate">
          {name !== undefined && (
            <span data-token={typeof node.key === 'string' ? 'attr' : 'comment'}>
              <RowText text={name || '""'} />
              {': '}
            </span>
          )}
          <Value node={node} />
        </span>
      </>
    );
  }

  const foldButton =
    collapsed.size > 0 ? (
      <IconButton icon={ChevronsUpDown} label="Expand all" onClick={() => setCollapsed(new Set())} />
    ) : (
      <IconButton icon={ChevronsDownUp} label="Collapse all" onClick={collapseAll} />
    );

  return (
    <>
      {tools && createPortal(foldButton, tools)}
      {found && !found.exact && <Remark text={`There is nothing at ${pointer}. The nearest field is marked.`} />}
      <VirtualList
        ref={list}
        role="tree"
        label="JSON tree"
        className={styles.tree}
        style={rowsHeight(compact, outline.count, ROW_HEIGHT)}
        count={outline.count}
        rowHeight={ROW_HEIGHT}
        selected={selected === undefined ? undefined : outline.rowOf(selected)}
        onSelect={(row) => setSelected(outline.nodeAt(row))}
        onKeyDown={onKeyDown}
        renderRow={renderRow}
        rowProps={(row) => {
          const index = outline.nodeAt(row);
          const { depth, children } = nodes[index]!;
          return {
            role: 'treeitem',
            'aria-level': depth + 1,
            'aria-expanded': children > 0 ? !collapsed.has(index) : undefined,
            className: classes(styles.node, index === target && styles.marked),
            onDoubleClick: () => children > 0 && toggle(index),
          };
        }}
      />
      {current && (current.text.length > DETAIL_CHARACTERS || current.text.includes('\n')) && (
        <Detail entries={[['', current.text]]} />
      )}
      {current && (
        <div className={frame.footer}>
          <span className={classes(frame.facts, 'mono')}>
            <UntrustedText text={pointerOf(nodes, selected!).slice(-500)} />
          </span>
          <CopyButton text={() => pointerOf(nodes, selected!)}>Pointer</CopyButton>
          <CopyButton text={() => (current.type === 'string' ? current.text : printNode(nodes, selected!))}>
            Value
          </CopyButton>
        </div>
      )}
    </>
  );
}

function Value({ node: { type, text, children } }: { node: JsonNode }): ReactNode {
  if (type === 'object') return <span className="muted">{children ? `{${formatCount(children, 'key')}}` : '{}'}</span>;
  if (type === 'array') return <span className="muted">{children ? `[${formatCount(children, 'item')}]` : '[]'}</span>;
  const quote = type === 'string' && '"';
  return (
    <span data-token={type}>
      {quote}
      <RowText text={text} />
      {quote}
    </span>
  );
}
