import type { Page } from '../../shared/api/recordings';
import { usePull, type PullOptions } from './use-pull';
import { useRowWindow, type RowWindow } from './use-row-window';

export interface Paged<Item> {
  /** Undefined until the first page has come. */
  total?: number;
  error?: string;
  /** Those that are held. */
  items: Item[];
  at(index: number): Item | undefined;
  onRange(start: number, end: number): void;
}

/** A long list in the engine, of which only the part around a VirtualList's view is held. */
export function usePaged<Item>(
  key: unknown,
  pull: (page: RowWindow) => Promise<Page<Item>>,
  options?: PullOptions,
): Paged<Item> {
  const [page, onRange] = useRowWindow();
  const { data, error } = usePull([key, page], async () => ({ ...(await pull(page)), offset: page.offset }), {
    ...options,
    keep: true,
  });
  return {
    total: data?.total,
    error,
    items: data?.items ?? [],
    at: (index) => data?.items[index - data.offset],
    onRange,
  };
}
