import {
  Copy,
  FileCode,
  FolderPlus,
  Grid3x3,
  KeyRound,
  Pencil,
  Play,
  Plus,
  Settings2,
  Trash2,
  Upload,
  X,
} from 'lucide-react';
import type { Item } from '../../shared/api/collections';
import { currentAgent } from '../app/agent-store';
import { defaultOperation, messageParams } from '../composer/draft/draft';
import { host } from '../host/host';
import { toast, type MenuItem } from '../ui';
import { engine, reveal, scoped, type Place } from './collection-store';
import { exportCollection } from './exchange-dialogs';
import { askName } from './name-dialog';
import { openSource } from './open-tabs';
import { openRun } from './run-store';
import { NO_CHECKS } from './saved-link';
import { openSaved, relocate } from './saved-tabs';
import { showSecrets } from './secrets-dialog';

/** A collection is the folder at ''. */
export type Node = Place & Item;

/** A file that cannot be read as a request opens as text, beside its problem. */
export function openRequestFile(place: Place): Promise<void> {
  return openSaved(place).catch(() => openSource(place));
}

export function newCollection(): Promise<void> {
  return askName({
    title: 'New collection',
    action: 'Create',
    use: async (name) => reveal({ root: await engine.create({ name }), path: '' }),
  });
}

/** Resolves to the collection's root, unless the user cancels. */
export async function openFolder(): Promise<string | undefined> {
  const folder = await host.pickFolder('Open a collection, or a folder to make one in');
  if (!folder) return undefined;
  const root = await engine.open({ folder });
  reveal({ root, path: '' });
  return root;
}

export function rename({ root, path, name: old }: Node): Promise<void> {
  const use = (name: string): Promise<void> => relocate({ root, path }, () => engine.rename({ root, path, name }));
  return askName({ title: 'Rename', action: 'Rename', name: old, use });
}

export async function remove({ root, path, name }: Node): Promise<void> {
  const ticket = await engine.remove({ root, path });
  toast(`Deleted “${name}”.`, { undo: () => engine.restore({ root, path, ticket }) });
}

export function move({ root, path }: Place, folder: string, before?: string): Promise<void> {
  reveal({ root, path: folder });
  return relocate({ root, path }, () => engine.move({ root, path, folder, before }));
}

async function addRequest(folder: Place, name: string): Promise<void> {
  const settings = await engine.readSource({ ...folder, path: '' });
  const agent = /^agent:/m.test(settings.text) ? undefined : currentAgent();
  const call = { agent: agent?.address ?? '', operation: defaultOperation(agent), params: messageParams('') };
  const { path } = await engine.add({ ...scoped(folder), name, call, checks: NO_CHECKS });
  reveal(folder);
  await openSaved({ root: folder.root, path });
}

async function close({ root, name }: Node): Promise<void> {
  await engine.close({ root });
  toast(`Closed “${name}”. Its files stay in ${root}.`, { undo: () => engine.open({ folder: root }) });
}

export function menuOf(node: Node): MenuItem[] {
  const { root, path, name, kind } = node;
  const place = { root, path };
  const adding = (title: string, use: (name: string) => unknown) => () => askName({ title, action: 'Create', use });
  const addFolder = async (given: string): Promise<void> =>
    reveal({ root, path: await engine.addFolder({ ...place, name: given }) });
  const ofFolder: MenuItem[] = [
    { label: 'New request…', icon: Plus, run: adding('New request', (given) => addRequest(place, given)) },
    { label: 'New folder…', icon: FolderPlus, run: adding('New folder', addFolder) },
  ];
  const ofCollection: MenuItem[] = [
    { label: 'Secrets…', icon: KeyRound, run: () => showSecrets(scoped(place)) },
    'separator',
    { label: 'Export as one file…', icon: Upload, run: () => exportCollection(node, 'lens') },
    { label: 'Export for Postman…', icon: Upload, run: () => exportCollection(node, 'postman') },
    { label: 'Copy folder path', icon: Copy, run: () => host.copyText(root) },
    'separator',
    { label: 'Close', icon: X, run: () => close(node) },
  ];
  const ofItem: MenuItem[] = [
    { label: 'Duplicate', icon: Copy, run: () => engine.duplicate(place) },
    'separator',
    { label: 'Delete', icon: Trash2, danger: true, shortcut: 'Delete', run: () => remove(node) },
  ];
  return [
    { label: 'Run', icon: Play, run: () => openRun({ ...place, name, matrix: false }) },
    { label: 'Run on every interface', icon: Grid3x3, run: () => openRun({ ...place, name, matrix: true }) },
    'separator',
    ...(kind === 'folder' ? ofFolder : []),
    {
      label: kind === 'folder' ? 'Settings' : 'Edit as YAML',
      icon: kind === 'folder' ? Settings2 : FileCode,
      run: () => openSource(place),
    },
    { label: 'Rename…', icon: Pencil, shortcut: 'F2', run: () => rename(node) },
    ...(path === '' ? ofCollection : ofItem),
  ];
}
