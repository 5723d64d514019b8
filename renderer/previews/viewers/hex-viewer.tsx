import { useCallback, useRef, useState, type FormEvent, type ReactNode } from 'react';
import { formatCount } from '../../../shared/format';
import { classes, Pending, TextInput, toast, VirtualList, type VirtualListHandle } from '../../ui';
import styles from '../data.module.css';
import frame from '../preview.module.css';
import { rowsHeight } from '../rows-height';
import { useAwaited } from '../use-awaited';
import { useBox } from '../use-box';
import type { ViewerProps } from '../viewer-props';

/** Sixteen bytes a row need this many pixels. A narrower pane gets eight. */
const WIDE = 590;
const ROW_HEIGHT = 19;
/** Reads start and end on multiples of this, so that a little scrolling needs none. */
const PAGE_BYTES = 8192;

/** Reads only the bytes in view, so a file's size makes no difference. */
export default function HexViewer({ source, compact }: ViewerProps): ReactNode {
  const list = useRef<VirtualListHandle>(null);
  const [pane, { width }] = useBox();
  const rowBytes = width > 0 && width < WIDE ? 8 : 16;
  const [[firstRow, endRow], setRows] = useState([0, 0]);
  const [marked, setMarked] = useState<number>();
  const onRange = useCallback((start: number, end: number) => setRows([start, end]), []);
  const from = Math.floor((firstRow * rowBytes) / PAGE_BYTES) * PAGE_BYTES;
  const to = Math.min(source.size, (Math.floor((endRow * rowBytes) / PAGE_BYTES) + 1) * PAGE_BYTES);
  const { value: page, error } = useAwaited(`${from}-${to}`, async () => ({
    from,
    bytes: await source.read(from, Math.max(0, to - from)),
  }));
  const count = Math.ceil(source.size / rowBytes);
  if (error) return <Pending error={error} />;

  function goTo(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('offset')).trim();
    const offset = /^(?:0x)?[\da-f]+$/i.test(typed) ? parseInt(typed, 16) : Infinity;
    if (offset >= source.size) return toast(`Give an offset in hex, from 0 to ${(source.size - 1).toString(16)}.`);
    setMarked(offset);
    list.current!.reveal(Math.floor(offset / rowBytes));
  }

  function renderRow(row: number): ReactNode {
    const start = row * rowBytes - (page?.from ?? 0);
    const bytes = page && start >= 0 ? [...page.bytes.subarray(start, start + rowBytes)] : [];
    const pairs = bytes.map((byte, at) => (at === 8 ? ' ' : '') + byte.toString(16).padStart(2, '0'));
    return (
      <>
        <span className="muted">{(row * rowBytes).toString(16).padStart(8, '0')}</span>
        {`  ${pairs.join(' ').padEnd(rowBytes * 3)}  `}
        <span data-token="string">{String.fromCharCode(...bytes).replace(/[^ -~]/g, '·')}</span>
      </>
    );
  }

  return (
    <>
      <div ref={pane} />
      <VirtualList
        ref={list}
        label="Hex"
        className={styles.hex}
        style={rowsHeight(compact, count, ROW_HEIGHT)}
        count={count}
        rowHeight={ROW_HEIGHT}
        contentWidth={`${rowBytes * 4 + 15}ch`}
        onRange={onRange}
        renderRow={renderRow}
        rowProps={(row) => ({
          className: classes(marked !== undefined && row === Math.floor(marked / rowBytes) && styles.marked),
        })}
      />
      {!compact && source.size > PAGE_BYTES && (
        <form className={frame.footer} onSubmit={goTo}>
          <span className={frame.facts}>{formatCount(source.size, 'byte')}</span>
          <TextInput
            mono
            name="offset"
            aria-label="Go to offset"
            placeholder="Go to offset"
            className={styles.offset}
          />
        </form>
      )}
    </>
  );
}
