import { useVirtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, useRef, type ReactNode, type UIEvent } from 'react';
import { classes } from '../ui';
import styles from './preview.module.css';

interface BlockListProps {
  label: string;
  count: number;
  /** A block's likely height, until it has been drawn. */
  estimate(index: number): number;
  renderBlock(index: number): ReactNode;
  /** While the blocks grow, a reader at the end stays at the end. */
  growing?: boolean;
  /** Counts as being at the end until the user scrolls. */
  startsAtEnd?: boolean;
  className?: string;
}

/** Blocks of any height, of which only those in view exist. */
export function BlockList(props: BlockListProps): ReactNode {
  const { label, count, estimate, renderBlock, growing, startsAtEnd = false, className } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const position = useRef({ atEnd: startsAtEnd, top: 0 });
  const hasGrown = useRef(false);
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: estimate,
    overscan: 1,
    useFlushSync: false,
  });
  const items = list.getVirtualItems();
  const height = list.getTotalSize();

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent): void {
    const reachedEnd = scrollHeight - clientHeight - scrollTop < 4;
    const { atEnd, top } = position.current;
    position.current = { atEnd: reachedEnd || (atEnd && scrollTop >= top), top: scrollTop };
  }

  useLayoutEffect(() => {
    if (growing) hasGrown.current = true;
    if (hasGrown.current && position.current.atEnd) scroller.current!.scrollTop = height;
  }, [growing, height]);

  return (
    <div
      ref={scroller}
      role="group"
      aria-label={label}
      tabIndex={0}
      className={classes(styles.blocks, className)}
      onScroll={onScroll}
    >
      <div style={{ height, paddingTop: items[0]?.start }}>
        {items.map(({ index }) => (
          <div key={index} data-index={index} ref={list.measureElement} className={styles.block}>
            {renderBlock(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
