import { create } from 'zustand';
import { persistStore } from '../ui';

interface Layout {
  sidebar: boolean;
  /** By the id of a sidebar section. */
  collapsed: Record<string, boolean>;
}

export const useLayout = create<Layout>(() => ({ sidebar: true, collapsed: {} }));
void persistStore(useLayout, 'layout');

export function showSection(id: string, shown: boolean): void {
  useLayout.setState(({ collapsed }) => ({ sidebar: true, collapsed: { ...collapsed, [id]: !shown } }));
}
