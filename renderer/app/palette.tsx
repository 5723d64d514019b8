import { Command } from 'cmdk';
import { Bot, History, Search, type LucideIcon } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { openRequest } from '../composer/open-request';
import { host } from '../host/host';
import { openFromHistory } from '../sidebar/history-actions';
import { attempt, Kbd, Modal, revealInvisible, usePull } from '../ui';
import menu from '../ui/menu.module.css';
import { useAgents } from './agent-store';
import { enabledCommands, shortcutOf } from './commands';
import { kindOf } from './registry';
import styles from './shell.module.css';
import { activateTab, useTabs } from './tab-store';

interface Entry {
  id: string;
  title: string;
  icon?: LucideIcon;
  hint?: string;
  shortcut?: string;
  run(): unknown;
}

const MENUS = ['Request', 'File', 'View', undefined, 'Help'];

function localEntries(): Record<string, Entry[]> {
  return {
    Commands: enabledCommands()
      .filter(({ id }) => id !== 'view.palette')
      .toSorted((a, b) => MENUS.indexOf(a.menu) - MENUS.indexOf(b.menu))
      .map((command) => ({ ...command, shortcut: shortcutOf(command) })),
    Tabs: useTabs.getState().tabs.map((tab) => ({
      id: tab.id,
      title: kindOf(tab)?.title(tab) ?? tab.kind,
      icon: kindOf(tab)?.icon,
      run: () => activateTab(tab.id),
    })),
    Agents: useAgents.getState().agents.map(({ address, name }) => ({
      id: address,
      title: name,
      icon: Bot,
      hint: address,
      run: () => openRequest({ agent: address }, { reuse: true }),
    })),
  };
}

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const [search, setSearch] = useState('');
  const [local] = useState(localEntries);
  const found = usePull(
    search,
    () => host.engine.recordings.list({ search: search.trim() || undefined, offset: 0, limit: 8 }),
    { keep: true },
  );

  const words = search.toLowerCase().split(' ');
  const matches = ({ title, hint = '' }: Entry): boolean =>
    words.every((word) => `${title} ${hint}`.toLowerCase().includes(word));
  const history = (found.data?.items ?? []).map((recording): Entry => ({
    id: recording.id,
    title: recording.title,
    icon: History,
    hint: recording.agentName,
    run: () => openFromHistory(recording),
  }));
  const groups = [
    ...Object.entries(local).map(([heading, entries]) => [heading, entries.filter(matches)] as const),
    ['History', history] as const,
  ].filter(([, entries]) => entries.length > 0);

  function choose(entry: Entry): void {
    onClose();
    // After the dialog has let go of the focus, so that the command can place it.
    setTimeout(() => attempt(entry.run));
  }

  return (
    <Modal onClose={onClose} width={580}>
      <Dialog.Title className="visually-hidden">Search or run</Dialog.Title>
      <Command label="Search or run" shouldFilter={false} loop vimBindings={false} className={styles.palette}>
        <div className={styles.paletteInput}>
          <Search aria-hidden />
          <Command.Input
            value={search}
            onValueChange={setSearch}
            placeholder="Search commands, tabs, agents and history"
          />
        </div>
        {groups.length === 0 && <p className={styles.paletteEmpty}>Nothing matches.</p>}
        <Command.List hidden={groups.length === 0} tabIndex={0}>
          {groups.map(([heading, entries]) => (
            <Command.Group key={heading} heading={<div className={`caption ${menu.heading}`}>{heading}</div>}>
              {entries.map((entry) => (
                <Command.Item key={entry.id} value={entry.id} className={menu.item} onSelect={() => choose(entry)}>
                  <span className={menu.mark}>{entry.icon && <entry.icon aria-hidden />}</span>
                  <span className="truncate">{revealInvisible(entry.title)}</span>
                  <span className={`truncate ${menu.hint}`}>
                    {entry.shortcut ? <Kbd shortcut={entry.shortcut} /> : revealInvisible(entry.hint ?? '')}
                  </span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
