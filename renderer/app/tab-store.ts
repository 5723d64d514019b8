import { create } from 'zustand';
import { persistStore } from '../ui';
import { kindOf } from './registry';

export interface Tab<Data = unknown> {
  id: string;
  kind: string;
  /** Tabs of one kind and key are the same tab. */
  key?: string;
  /** JSON, saved after every change. Keep large bodies out of it. */
  data: Data;
}

interface Tabs {
  tabs: Tab[];
  activeId?: string;
  /** Newest last. */
  closed: Tab[];
}

const MOST_CLOSED = 20;

export const useTabs = create<Tabs>(() => ({ tabs: [], closed: [] }));
void persistStore(useTabs, 'tabs', ({ tabs, activeId }) => ({ tabs, activeId }));

export function activeTab({ tabs, activeId }: Tabs = useTabs.getState()): Tab | undefined {
  return tabs.find((tab) => tab.id === activeId);
}

export function tabsOfKind<Data>(kind: string): Tab<Data>[] {
  return useTabs.getState().tabs.filter((tab) => tab.kind === kind) as Tab<Data>[];
}

export function activateTab(id: string): void {
  useTabs.setState({ activeId: id });
}

/** Opens a tab, or shows the one with this kind and key and leaves its data alone. Returns its id. */
export function openTab<Data>({ background, ...wanted }: Omit<Tab<Data>, 'id'> & { background?: boolean }): string {
  const existing = wanted.key === undefined ? undefined : tabsOfKind(wanted.kind).find(({ key }) => key === wanted.key);
  const tab = existing ?? { ...wanted, id: crypto.randomUUID() };
  useTabs.setState(({ tabs, activeId }) => ({
    tabs: existing ? tabs : [...tabs, tab],
    activeId: background && activeId ? activeId : tab.id,
  }));
  return tab.id;
}

/** Merges into a tab's data. */
export function updateTab<Data>(id: string, change: Partial<Data> | ((data: Data) => Partial<Data>)): void {
  const changed = (data: Data): Data => ({ ...data, ...(typeof change === 'function' ? change(data) : change) });
  useTabs.setState(({ tabs }) => ({
    tabs: tabs.map((tab) => (tab.id === id ? { ...tab, data: changed(tab.data as Data) } : tab)),
  }));
}

export function moveTab(id: string, position: number): void {
  useTabs.setState(({ tabs }) => ({
    tabs: tabs.filter((tab) => tab.id !== id).toSpliced(position, 0, ...tabs.filter((tab) => tab.id === id)),
  }));
}

/** Resolves to false when the user keeps the tab. */
export async function closeTab(id: string): Promise<boolean> {
  const tab = useTabs.getState().tabs.find((candidate) => candidate.id === id);
  if (!tab) return true;
  const kind = kindOf(tab);
  if (kind?.confirmClose && !(await kind.confirmClose(tab))) return false;
  useTabs.setState(({ tabs, activeId, closed }) => {
    const position = tabs.findIndex((candidate) => candidate.id === id);
    return {
      tabs: tabs.filter((candidate) => candidate.id !== id),
      activeId: activeId === id ? (tabs[position + 1] ?? tabs[position - 1])?.id : activeId,
      closed: [...closed, tab].slice(-MOST_CLOSED),
    };
  });
  kind?.onClose?.(tab);
  return true;
}

export function reopenTab(): void {
  const { tabs, closed } = useTabs.getState();
  const tab = closed.at(-1);
  if (!tab) return;
  const twin = tabs.find(({ kind, key }) => key !== undefined && kind === tab.kind && key === tab.key);
  useTabs.setState({ tabs: twin ? tabs : [...tabs, tab], activeId: (twin ?? tab).id, closed: closed.slice(0, -1) });
}

export function useActiveRecordingId(): string | undefined {
  return useTabs((tabs) => {
    const tab = activeTab(tabs);
    return tab && kindOf(tab)?.recordingId?.(tab);
  });
}
