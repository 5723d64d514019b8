import type { CSSProperties } from 'react';

const MOST_COMPACT_ROWS = 12;
const SCROLL_BAR = 12;

/** A virtual list has no height of its own, so a compact one is given that of its rows. */
export function rowsHeight(compact: boolean, rows: number, rowHeight: number): CSSProperties | undefined {
  return compact ? { flex: 'none', height: Math.min(rows, MOST_COMPACT_ROWS) * rowHeight + SCROLL_BAR } : undefined;
}
