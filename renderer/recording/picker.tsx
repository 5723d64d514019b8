import type { ReactNode } from 'react';
import { VirtualList, type Paged } from '../ui';
import styles from './recording.module.css';

const ROW_HEIGHT = 28;
const MOST_ROWS = 5.5;

interface PickerProps<Item> {
  label: string;
  list: Paged<Item>;
  selected: number;
  onSelect(index: number): void;
  children(item: Item): ReactNode;
}

/** A short list above the detail of its selected item. */
export function Picker<Item>({ label, list, selected, onSelect, children }: PickerProps<Item>): ReactNode {
  const count = list.total ?? 0;
  return (
    <div className={styles.picker} style={{ height: Math.min(count, MOST_ROWS) * ROW_HEIGHT }}>
      <VirtualList
        label={label}
        count={count}
        rowHeight={ROW_HEIGHT}
        onRange={list.onRange}
        selected={selected}
        onSelect={onSelect}
        rowProps={() => ({ className: styles.pick })}
        renderRow={(index) => {
          const item = list.at(index);
          return item ? children(item) : <span className="visually-hidden">Loading</span>;
        }}
      />
    </div>
  );
}
