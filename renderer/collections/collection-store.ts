import { create } from 'zustand';
import type { CollectionView } from '../../shared/api/collections';
import { parentOf } from '../../shared/collections/paths';
import { showSection } from '../app/layout-store';
import { host } from '../host/host';
import { persistStore } from '../ui';

export interface Place {
  root: string;
  /** '' is the collection itself. */
  path: string;
}

interface Collections {
  /** Undefined until they have been read. */
  views?: CollectionView[];
  /** By `keyOf`. */
  expanded: Record<string, boolean>;
  /** The chosen one, by root. */
  environments: Record<string, string | undefined>;
  /** The root of the collection last worked in. */
  current?: string;
  /** The search is hidden while this is undefined. */
  search?: string;
}

export const useCollections = create<Collections>(() => ({ expanded: {}, environments: {} }));
void persistStore(useCollections, 'collections', ({ expanded, environments, current }) => ({
  expanded,
  environments,
  current,
}));

export const engine = host.engine.collections;

export function keyOf({ root, path }: Place): string {
  return `${root}\n${path}`;
}

export async function refreshCollections(): Promise<void> {
  useCollections.setState({ views: await engine.list() });
}

export function currentCollection({ views, current } = useCollections.getState()): CollectionView | undefined {
  return views?.find(({ root }) => root === current) ?? views?.[0];
}

/** An environment whose file is gone stays chosen, so that a request fails rather than goes elsewhere. */
export function scoped(place: Place): Place & { environment?: string } {
  return { root: place.root, path: place.path, environment: useCollections.getState().environments[place.root] };
}

export function setExpanded(place: Place, open: boolean): void {
  useCollections.setState(({ expanded }) => ({ expanded: { ...expanded, [keyOf(place)]: open } }));
}

/** Opens the sidebar down to a folder. */
export function reveal({ root, path }: Place): void {
  showSection('collections', true);
  useCollections.setState({ current: root });
  setExpanded({ root, path }, true);
  if (path) reveal({ root, path: parentOf(path) });
}
