import { Plus, X } from 'lucide-react';
import { useEffect, useRef, type DragEvent, type KeyboardEvent, type ReactNode } from 'react';
import { create } from 'zustand';
import { host } from '../host/host';
import { attempt, ContextMenu, IconButton, revealInvisible, Spinner, type MenuItem } from '../ui';
import { runCommand, shortcutOf } from './commands';
import { kindOf } from './registry';
import { activateTab, closeTab, moveTab, reopenTab, useTabs, type Tab } from './tab-store';
import styles from './tab-strip.module.css';
import { useAgents } from './agent-store';

const TAB_TYPE = 'application/x-a2a-lens-tab';

const useLive = create<{ ids: string[] }>(() => ({ ids: [] }));
host.on('recordingChanged', ({ recordingId, summary }) => {
  const { ids } = useLive.getState();
  const live = summary.status === 'live';
  if (live !== ids.includes(recordingId))
    useLive.setState({ ids: live ? [...ids, recordingId] : ids.filter((id) => id !== recordingId) });
});

async function closeTabs(tabs: Tab[]): Promise<void> {
  for (const { id } of tabs) if (!(await closeTab(id))) return;
}

export function TabStrip(): ReactNode {
  const { tabs, activeId } = useTabs();
  // Titles name their agent.
  useAgents((state) => state.agents);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // It reports once at the start, too.
    const observer = new ResizeObserver(() =>
      document.getElementById(`tab-${activeId}`)?.scrollIntoView({ inline: 'nearest', block: 'nearest' }),
    );
    observer.observe(list.current!);
    return () => observer.disconnect();
  }, [activeId]);

  function onKeyDown(event: KeyboardEvent): void {
    const position = tabs.findIndex((tab) => `tab-${tab.id}` === (event.target as HTMLElement).id);
    const tab = tabs[position];
    if (!tab) return;
    const next = { ArrowRight: (position + 1) % tabs.length, ArrowLeft: position - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) document.getElementById(`tab-${tabs.at(next)!.id}`)?.focus();
    else if (event.key === 'Enter' || event.key === ' ') activateTab(tab.id);
    else if (event.key === 'Delete') void attempt(() => closeTab(tab.id));
  }

  return (
    <div className={styles.strip}>
      <div
        ref={list}
        role="tablist"
        aria-label="Open tabs"
        className={styles.list}
        onKeyDown={onKeyDown}
        onWheel={(event) => list.current!.scrollBy(event.deltaY, 0)}
      >
        {tabs.map((tab, position) => (
          <TabHandle key={tab.id} tab={tab} position={position} tabs={tabs} active={tab.id === activeId} />
        ))}
      </div>
      <IconButton
        icon={Plus}
        label="New request"
        shortcut={shortcutOf({ shortcut: 'Mod+N' })}
        onClick={() => runCommand('request.new')}
      />
    </div>
  );
}

function TabHandle({
  tab,
  position,
  tabs,
  active,
}: {
  tab: Tab;
  position: number;
  tabs: Tab[];
  active: boolean;
}): ReactNode {
  const kind = kindOf(tab);
  const title = revealInvisible(kind?.title(tab) ?? tab.kind);
  const live = useLive(({ ids }) => ids.includes(kind?.recordingId?.(tab) ?? ''));
  const close = (): Promise<void> => attempt(() => closeTab(tab.id));
  const items: MenuItem[] = [
    { label: 'Close', run: close },
    { label: 'Close others', disabled: tabs.length === 1, run: () => closeTabs(tabs.toSpliced(position, 1)) },
    {
      label: 'Close to the right',
      disabled: position === tabs.length - 1,
      run: () => closeTabs(tabs.slice(position + 1)),
    },
    'separator',
    { label: 'Move left', disabled: position === 0, run: () => moveTab(tab.id, position - 1) },
    { label: 'Move right', disabled: position === tabs.length - 1, run: () => moveTab(tab.id, position + 1) },
    'separator',
    { label: 'Reopen closed tab', disabled: useTabs.getState().closed.length === 0, run: reopenTab },
  ];
  const accept = (event: DragEvent): void => {
    if (event.dataTransfer.types.includes(TAB_TYPE)) event.preventDefault();
  };
  return (
    <ContextMenu items={items}>
      <div
        id={`tab-${tab.id}`}
        role="tab"
        aria-selected={active}
        tabIndex={active ? 0 : -1}
        title={title}
        className={styles.tab}
        draggable
        onClick={() => activateTab(tab.id)}
        onAuxClick={(event) => event.button === 1 && close()}
        onDragStart={(event) => event.dataTransfer.setData(TAB_TYPE, tab.id)}
        onDragOver={accept}
        onDrop={(event) => moveTab(event.dataTransfer.getData(TAB_TYPE), position)}
      >
        {live ? <Spinner label="Running" /> : kind?.icon && <kind.icon aria-hidden />}
        <span className="truncate">{title}</span>
        {kind?.unsaved?.(tab) && <span role="img" aria-label="Unsaved" className={styles.unsaved} />}
        {/* A tab may hold no control of its own. From the keyboard, Delete closes it. */}
        <span
          aria-hidden
          title="Close"
          className={styles.close}
          onClick={(event) => {
            event.stopPropagation();
            void close();
          }}
        >
          <X />
        </span>
      </div>
    </ContextMenu>
  );
}
