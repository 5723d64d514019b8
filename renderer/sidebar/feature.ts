import { History, Trash2 } from 'lucide-react';
import { flushSync } from 'react-dom';
import type { Feature } from '../app/feature';
import { showSection } from '../app/layout-store';
import { AgentList } from './agent-list';
import { clearHistory, NO_FILTER } from './history-actions';
import { HistoryList } from './history-list';

function searchHistory(): void {
  flushSync(() => showSection('history', true));
  document.getElementById('history-search')?.focus();
}

export const feature: Feature = {
  sidebarSections: [
    { id: 'agents', title: 'Agents', order: 10, component: AgentList },
    { id: 'history', title: 'History', order: 90, grow: true, component: HistoryList },
  ],
  commands: [
    {
      id: 'history.search',
      title: 'Search history',
      icon: History,
      shortcut: 'Mod+Shift+F',
      menu: 'View',
      run: searchHistory,
    },
    { id: 'history.clear', title: 'Clear history…', icon: Trash2, menu: 'File', run: () => clearHistory(NO_FILTER) },
  ],
};
