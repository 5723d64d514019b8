import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { RowFilter } from '../../shared/api/recordings';
import { formatCount } from '../../shared/format';
import { EVENT_KINDS, type Overview } from '../../shared/recording/views';
import { Button, Menu, SearchInput, type MenuItem } from '../ui';
import type { PaneStore } from './pane-state';
import styles from './recording.module.css';

const CALL_SOURCES = ['call', 'stream', 'poll', 'push'] as const;

export function toggled<Item>(items: Item[] | undefined, item: Item): Item[] | undefined {
  const next = items?.includes(item) ? items.filter((other) => other !== item) : [...(items ?? []), item];
  return next.length > 0 ? next : undefined;
}

export function TimelineFilters({ store, counts }: { store: PaneStore; counts: Overview['counts'] }): ReactNode {
  const filter = useStore(store, (state) => state.filter);
  const change = (patch: RowFilter): void => store.setState({ filter: { ...filter, ...patch } });
  const chosen = (filter.kinds?.length ?? 0) + (filter.sources?.length ?? 0);
  const items: MenuItem[] = [
    { heading: 'Only these kinds' },
    ...EVENT_KINDS.filter((kind) => counts[kind]).map((kind) => ({
      label: kind,
      hint: formatCount(counts[kind]!),
      checked: !!filter.kinds?.includes(kind),
      keepOpen: true,
      run: () => change({ kinds: toggled(filter.kinds, kind) }),
    })),
    { heading: 'Only these sources' },
    ...CALL_SOURCES.map((source) => ({
      label: source,
      checked: !!filter.sources?.includes(source),
      keepOpen: true,
      run: () => change({ sources: toggled(filter.sources, source) }),
    })),
    'separator',
    { label: 'Show all events', disabled: chosen === 0, run: () => change({ kinds: undefined, sources: undefined }) },
  ];
  return (
    <>
      <div className={styles.searchSlot}>
        <SearchInput
          id="event-search"
          label="Search events"
          className={styles.search}
          value={filter.search ?? ''}
          onChange={(event) => change({ search: event.target.value || undefined })}
        />
      </div>
      <Menu items={items}>
        <Button
          variant={chosen ? 'primary' : 'ghost'}
          size="small"
          icon={ListFilter}
          aria-label="Filter events"
          title="Filter events"
        >
          {chosen || null}
        </Button>
      </Menu>
    </>
  );
}
