import { ListFilter, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { STATES } from '../../shared/protocol/states';
import { useAgents } from '../app/agent-store';
import { Button, Menu, revealInvisible, SearchInput, stateLabel, type MenuItem } from '../ui';
import { clearHistory, useHistoryFilter, type HistoryFilter } from './history-actions';
import styles from './sidebar.module.css';

const FILTER_STATES = ['error', ...STATES.filter((state) => state !== 'unknown')] as const;

export function HistoryFilters(): ReactNode {
  const filter = useHistoryFilter();
  const agents = useAgents((state) => state.agents);

  function choice<Name extends 'agent' | 'state'>(name: Name, value: HistoryFilter[Name], label: string): MenuItem {
    const checked = filter[name] === value;
    return { label, checked, run: () => useHistoryFilter.setState({ [name]: checked ? undefined : value }) };
  }

  const agentName = agents.find(({ address }) => address === filter.agent)?.name ?? filter.agent;
  const chips = [
    ['state', filter.state && stateLabel(filter.state)],
    ['agent', agentName],
  ].filter(([, label]) => label);
  const items: MenuItem[] = [
    { heading: 'State' },
    ...FILTER_STATES.map((state) => choice('state', state, state === 'error' ? 'call error' : stateLabel(state))),
    ...(agents.length > 0 ? [{ heading: 'Agent' }] : []),
    ...agents.map(({ address, name }) => choice('agent', address, revealInvisible(name))),
    'separator',
    { label: 'Delete all that are listed…', danger: true, run: () => clearHistory(filter) },
  ];

  return (
    <div className={styles.filters}>
      <SearchInput
        id="history-search"
        label="Search history"
        className="grow"
        value={filter.search ?? ''}
        onChange={(event) => useHistoryFilter.setState({ search: event.target.value || undefined })}
      />
      <Menu items={items} align="start">
        <Button variant="ghost" size="small" icon={ListFilter} aria-label="Filter history" title="Filter history" />
      </Menu>
      {chips.length > 0 && (
        <div className={styles.chips}>
          {chips.map(([name, label]) => (
            <button
              key={name}
              type="button"
              title="Remove this filter"
              onClick={() => useHistoryFilter.setState({ [name!]: undefined })}
            >
              <span className="truncate">{revealInvisible(label!)}</span> <X aria-hidden />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
