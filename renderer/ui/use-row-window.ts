import { useCallback, useState } from 'react';

const STEP = 40;

export interface RowWindow {
  offset: number;
  limit: number;
}

/** Which rows to pull for a VirtualList, and its `onRange`. The window moves in steps and runs ahead of the view. */
export function useRowWindow(): [RowWindow, (start: number, end: number) => void] {
  const [offset, setOffset] = useState(0);
  const [limit, setLimit] = useState(3 * STEP);
  const onRange = useCallback((start: number, end: number) => {
    setOffset(Math.max(0, Math.floor(start / STEP - 0.5) * STEP));
    setLimit((previous) => Math.max(previous, Math.ceil((end - start) / STEP + 2) * STEP));
  }, []);
  return [{ offset, limit }, onRange];
}
