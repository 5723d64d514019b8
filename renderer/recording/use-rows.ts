import { useEffect, useState, type RefObject } from 'react';
import { useStore } from 'zustand';
import type { Row, RowPage } from '../../shared/recording/views';
import { host } from '../host/host';
import { attempt, usePull, useRowWindow, whenRecorded, type VirtualListHandle } from '../ui';
import type { PaneStore } from './pane-state';

interface Rows {
  page?: RowPage;
  error?: string;
  at(index: number): Row | undefined;
  onRange(start: number, end: number): void;
}

/** The rows around the view, or the last ones while following. It also carries out a jump to an event. */
export function useRows(recordingId: string, store: PaneStore, list: RefObject<VirtualListHandle | null>): Rows {
  const { filter, follow, wanted } = useStore(store);
  const [{ offset, limit }, onRange] = useRowWindow();
  const query = { recordingId, filter, offset: follow ? ('end' as const) : offset, limit };
  const { data, error } = usePull(
    query,
    async () => ({ ...(await host.engine.recordings.rows(query)), filter }),
    whenRecorded(recordingId, { keep: true, every: 16 }),
  );
  const [target, setTarget] = useState<{ position?: number; focus?: boolean }>({});

  // Back from another view or tab, the list returns to the selected row.
  useEffect(() => {
    const state = store.getState();
    if (state.follow || state.wanted || !state.selection) return;
    const where = { recordingId, filter: state.filter, event: state.selection.event };
    void attempt(async () => setTarget({ position: (await host.engine.recordings.locate(where))?.position }));
  }, [recordingId, store]);

  useEffect(() => {
    if (!wanted) return;
    void attempt(async () => {
      const { event } = wanted;
      let found = await host.engine.recordings.locate({ recordingId, filter: {}, event });
      const expanded = found && found.run !== event ? [found.run] : undefined;
      if (expanded) found = await host.engine.recordings.locate({ recordingId, filter: { expanded }, event });
      if (store.getState().wanted !== wanted) return;
      store.setState({ wanted: undefined, filter: { expanded }, selection: { ...wanted, whole: !expanded } });
      setTarget({ position: found?.position, focus: true });
    });
  }, [recordingId, store, wanted]);

  // The list can scroll there only once it has the length that this filter gives it.
  const settled = data !== undefined && JSON.stringify(data.filter) === JSON.stringify(filter);
  useEffect(() => {
    if (target.position === undefined || !settled) return;
    list.current?.reveal(target.position);
    if (target.focus) list.current?.focus();
    setTarget({});
  }, [list, target, settled]);

  return { page: data, error, at: (index) => data?.rows[index - data.offset], onRange };
}
