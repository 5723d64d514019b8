import { FolderOpen, Globe, Monitor, Moon, PanelLeft, Search, Sparkles, Sun, Undo2, X } from 'lucide-react';
import { host } from '../host/host';
import { attempt, showDialog, useTheme } from '../ui';
import { refreshAgents, useAgents } from './agent-store';
import { delegated, listenForCommands } from './commands';
import { connect, connectToDemo, useConnection } from './connect';
import type { Command, Feature } from './feature';
import { useLayout } from './layout-store';
import { listenForFiles, pickAndOpen } from './open-files';
import { Palette } from './palette';
import { kindOf } from './registry';
import { activateTab, activeTab, closeTab, reopenTab, useTabs } from './tab-store';

const THEME_COMMANDS = (
  [
    ['system', Monitor],
    ['light', Sun],
    ['dark', Moon],
  ] as const
).map(([choice, icon]): Command => ({
  id: `theme.${choice}`,
  title: `Use ${choice} theme`,
  icon,
  menu: 'View',
  run: () => useTheme.setState({ choice }),
}));

function stepTab(step: number): void {
  const { tabs } = useTabs.getState();
  activateTab(tabs.at((tabs.indexOf(activeTab()!) + step) % tabs.length)!.id);
}

const hasTab = (): boolean => activeTab() !== undefined;

/** The current agent follows the active tab, and the address box follows the current agent. */
function trackAgent(): void {
  const agentOfTab = (tabs = useTabs.getState()): string | undefined => {
    const tab = activeTab(tabs);
    return tab && kindOf(tab)?.agent?.(tab);
  };
  useTabs.subscribe((tabs, previous) => {
    const current = agentOfTab(tabs);
    if (current && current !== agentOfTab(previous)) useAgents.setState({ current });
  });
  useAgents.subscribe(({ current = '' }, previous) => {
    if (current !== (previous.current ?? '')) useConnection.setState({ text: current });
  });
  useConnection.setState({ text: useAgents.getState().current ?? '' });
  host.on('agentsChanged', () => attempt(refreshAgents));
}

export const shellFeature: Feature = {
  commands: [
    delegated({ id: 'agent.address', title: 'Enter an agent URL', icon: Globe, shortcut: 'Mod+L', menu: 'File' }),
    { id: 'agent.demo', title: 'Try the demo agent', icon: Sparkles, menu: 'Help', run: connectToDemo },
    { id: 'file.open', title: 'Open file…', icon: FolderOpen, shortcut: 'Mod+O', menu: 'File', run: pickAndOpen },
    {
      id: 'tab.close',
      title: 'Close tab',
      icon: X,
      shortcut: 'Mod+W',
      menu: 'File',
      enabled: hasTab,
      run: () => closeTab(activeTab()!.id),
    },
    {
      id: 'tab.reopen',
      title: 'Reopen closed tab',
      icon: Undo2,
      shortcut: 'Mod+Shift+T',
      menu: 'File',
      enabled: () => useTabs.getState().closed.length > 0,
      run: reopenTab,
    },
    {
      id: 'tab.next',
      title: 'Next tab',
      shortcut: 'Mod+PageDown',
      menu: 'View',
      enabled: hasTab,
      run: () => stepTab(1),
    },
    {
      id: 'tab.previous',
      title: 'Previous tab',
      shortcut: 'Mod+PageUp',
      menu: 'View',
      enabled: hasTab,
      run: () => stepTab(-1),
    },
    {
      id: 'view.palette',
      title: 'Search or run…',
      icon: Search,
      shortcut: 'Mod+K',
      menu: 'View',
      run: () => showDialog((close) => <Palette onClose={close} />),
    },
    {
      id: 'view.sidebar',
      title: 'Show or hide the sidebar',
      icon: PanelLeft,
      shortcut: 'Mod+B',
      menu: 'View',
      run: () => useLayout.setState(({ sidebar }) => ({ sidebar: !sidebar })),
    },
    ...THEME_COMMANDS,
  ],
  fileHandlers: [{ extensions: ['.json'], open: ({ path }) => connect(path) }],
  start() {
    trackAgent();
    listenForCommands();
    listenForFiles();
  },
};
