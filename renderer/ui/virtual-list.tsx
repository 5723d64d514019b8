import { useEffect, useEffectEvent, useId, useImperativeHandle, useLayoutEffect, useRef, useState } from 'react';
import type { ComponentProps, KeyboardEvent, ReactNode, Ref } from 'react';
import { classes } from './classes';
import styles from './layout.module.css';

// Browsers cap an element's height, Firefox at 17.8 million pixels. A taller list scrolls in proportion.
const MOST_PIXELS = 8_000_000;
const OVERSCAN = 8;

export interface VirtualListHandle {
  /** Brings a row that is out of view to the middle. */
  reveal(index: number): void;
  focus(): void;
}

export interface VirtualListProps extends Omit<ComponentProps<'div'>, 'ref' | 'children' | 'onSelect'> {
  label: string;
  count: number;
  rowHeight: number;
  renderRow(index: number): ReactNode;
  /** Attributes for a row's own element, such as its role. */
  rowProps?(index: number): ComponentProps<'div'>;
  /** Stays above the rows, and is one row high. */
  header?: ReactNode;
  /** Makes the list scroll sideways. */
  contentWidth?: number | string;
  /** The rows that are rendered, `end` excluded. */
  onRange?(start: number, end: number): void;
  /** Makes it a listbox, in which a click or the arrow keys select. */
  onSelect?(index: number): void;
  selected?: number;
  /** Keeps the last row in view. `onFollow` tells when the user scrolls away from the end, or back to it. */
  follow?: boolean;
  onFollow?(follow: boolean): void;
  ref?: Ref<VirtualListHandle>;
}

/** Rows of one height, of which only those in view exist. */
export function VirtualList(props: VirtualListProps): ReactNode {
  const {
    label,
    count,
    rowHeight,
    renderRow,
    rowProps,
    header,
    contentWidth,
    onRange,
    onSelect,
    selected,
    follow,
    onFollow,
    ref,
    className,
    onKeyDown,
    ...rest
  } = props;
  const id = useId();
  const element = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [scrolled, setScrolled] = useState(0);
  const [wanted, setWanted] = useState<number>();
  const [outerHeight, setOuterHeight] = useState(0);

  const height = Math.max(0, outerHeight - (header ? rowHeight : 0));
  const canvas = Math.min(count * rowHeight, MOST_PIXELS);
  const range = Math.max(0, canvas - height);
  const scale = range > 0 ? (count * rowHeight - height) / range : 1;
  const scrollTop = follow ? range : Math.min(scrolled, range);
  const top = scrollTop * scale;
  const start = Math.max(0, Math.floor(top / rowHeight) - OVERSCAN);
  const end = Math.min(count, Math.ceil((top + height) / rowHeight) + OVERSCAN);

  function scrollTo(position: number): void {
    element.current!.scrollTop = position;
    lastTop.current = element.current!.scrollTop;
    setScrolled(lastTop.current);
  }

  /** `margin` is the room to leave between the row and the edge that it comes in by. */
  function reveal(index: number, margin = 0): void {
    const rowTop = index * rowHeight;
    if (rowTop >= top && rowTop + rowHeight <= top + height) return;
    scrollTo(
      rowTop < top ? Math.floor((rowTop - margin) / scale) : Math.ceil((rowTop + rowHeight + margin - height) / scale),
    );
    onFollow?.(index === count - 1);
  }

  function onScroll(): void {
    const { scrollTop: now, scrollHeight, clientHeight } = element.current!;
    if (now === lastTop.current) return;
    const atEnd = now >= scrollHeight - clientHeight - 2;
    if (follow ? !atEnd && now < lastTop.current : atEnd && now > lastTop.current) onFollow?.(!follow);
    lastTop.current = now;
    setScrolled(now);
  }

  function navigate(event: KeyboardEvent<HTMLDivElement>): void {
    onKeyDown?.(event);
    if (!onSelect || count === 0 || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    const page = Math.max(1, Math.floor(height / rowHeight) - 1);
    const from = selected ?? Math.ceil(top / rowHeight) - 1;
    const target = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + page,
      PageUp: from - page,
      Home: 0,
      End: count - 1,
    }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(count - 1, target));
    reveal(index);
    onSelect(index);
  }

  useImperativeHandle(ref, () => ({ reveal: setWanted, focus: () => element.current?.focus() }));
  useLayoutEffect(() => {
    const list = element.current!;
    const observer = new ResizeObserver(() => setOuterHeight(list.clientHeight));
    observer.observe(list);
    setOuterHeight(list.clientHeight);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (follow) scrollTo(range);
  }, [follow, range]);
  const centre = useEffectEvent((index: number) => reveal(index, Math.max(0, height - rowHeight) / 2));
  useEffect(() => {
    // A list that has only just been mounted does not know its height yet.
    if (wanted === undefined || height === 0) return;
    centre(wanted);
    setWanted(undefined);
  }, [wanted, height]);
  useEffect(() => onRange?.(start, end), [onRange, start, end]);

  const rows: ReactNode[] = [];
  for (let index = start; index < end; index++) {
    const { className: rowClass, ...own } = rowProps?.(index) ?? {};
    const option = onSelect && {
      role: 'option',
      'aria-selected': index === selected,
      'aria-posinset': index + 1,
      'aria-setsize': count,
      onClick: () => onSelect(index),
    };
    rows.push(
      <div
        key={index}
        id={`${id}-${index}`}
        role="listitem"
        className={classes(styles.row, rowClass)}
        style={{ top: scrollTop + index * rowHeight - top, height: rowHeight }}
        {...option}
        {...own}
      >
        {renderRow(index)}
      </div>,
    );
  }

  return (
    <div
      ref={element}
      role={onSelect ? 'listbox' : 'list'}
      aria-label={label}
      aria-activedescendant={
        selected !== undefined && selected >= start && selected < end ? `${id}-${selected}` : undefined
      }
      tabIndex={0}
      className={classes(styles.list, className)}
      onScroll={onScroll}
      // A fast stream could move the list back to the end before the scroll is heard of.
      onWheel={(event) => follow && range > 0 && event.deltaY < 0 && onFollow?.(false)}
      onKeyDown={navigate}
      {...rest}
    >
      {header && (
        <div className={styles.header} style={{ height: rowHeight, minWidth: contentWidth }}>
          {header}
        </div>
      )}
      <div className={styles.canvas} style={{ height: canvas, minWidth: contentWidth }}>
        {rows}
      </div>
    </div>
  );
}
