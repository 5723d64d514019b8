import type { CollectionView } from '../../shared/api/collections';
import { parentOf } from '../../shared/collections/paths';
import { keyOf } from './collection-store';
import type { Node } from './item-actions';

export interface TreeRow extends Node {
  depth: number;
  /** Undefined for a request. */
  open?: boolean;
  /** Of a collection. */
  requests?: number;
}

/** The rows in view. A search shows what matches, inside its folders. */
export function treeRows(views: CollectionView[], expanded: Record<string, boolean>, search: string): TreeRow[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return views.flatMap(({ root, name, items, problem }) => {
    const matching = new Set<string>();
    for (const item of words.length > 0 ? items : []) {
      const text = `${item.name} ${item.path} ${item.operation ?? ''}`.toLowerCase();
      if (!words.every((word) => text.includes(word))) continue;
      for (let path = item.path; !matching.has(path); path = parentOf(path)) matching.add(path);
    }
    const requests = items.filter(({ kind }) => kind === 'request').length;
    const open = new Set<string>();
    const rows: TreeRow[] = [];
    for (const item of [{ path: '', name, kind: 'folder' as const, problem, requests }, ...items]) {
      const { path, kind } = item;
      if (words.length > 0 ? !matching.has(path) : path !== '' && !open.has(parentOf(path))) continue;
      if (words.length > 0 || expanded[keyOf({ root, path })]) open.add(path);
      const depth = path === '' ? 0 : path.split('/').length;
      rows.push({ ...item, root, depth, open: kind === 'folder' ? open.has(path) : undefined });
    }
    return rows;
  });
}
