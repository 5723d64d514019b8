import { mkdirSync, readdirSync, realpathSync, rmSync, statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { CollectionView } from '../../shared/api/collections';
import { FORMAT } from '../../shared/collections/file-schemas';
import { ENVIRONMENTS } from '../../shared/collections/paths';
import type { Json } from '../../shared/json/json';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { Collection, findCollection } from './collection';
import { Folder } from './folder';
import { Resolver } from './resolver';
import { setKeys } from './saver';

const DOCUMENT = ['collections', 'open'] as const;
/** A git pull writes many files, which should show as one change. */
const SETTLE_MILLISECONDS = 40;
const TRASH_DAYS = 30;

interface Opened {
  collection: Collection;
  watchers: FSWatcher[];
  timer?: NodeJS.Timeout;
  /** By environment, for as long as the workspace runs. */
  captured: Map<string, Map<string, Json | undefined>>;
}

/** A new, empty folder in the default location. */
export function newCollectionFolder(home: string, name: string): Collection {
  mkdirSync(join(home, 'collections'), { recursive: true });
  const shelf = new Folder(realpathSync.native(join(home, 'collections')));
  const root = shelf.locate(shelf.freePath('', name, ''));
  mkdirSync(root);
  return new Collection(root);
}

/** The collections that are open in the workspace. It announces every change to their files. */
export class Shelf {
  readonly trash: string;
  private readonly opened = new Map<string, Opened>();
  private readonly ready: Promise<void>;
  private closed = false;

  constructor(private readonly core: Core) {
    this.trash = join(core.home, 'deleted');
    this.ready = core.recorder.getDocument(...DOCUMENT).then((text = '[]') => {
      for (const root of JSON.parse(text) as string[]) this.hold(root);
      this.emptyTrash();
    });
    core.onClose(() => {
      this.closed = true;
      this.opened.forEach(unwatch);
    });
  }

  async list(): Promise<CollectionView[]> {
    await this.ready;
    return Promise.all([...this.opened.values()].map((opened) => this.watchedView(opened)));
  }

  async get(root: string): Promise<Collection> {
    await this.ready;
    const opened = this.opened.get(root);
    if (!opened) throw new UserError(`The collection ${basename(root)} is not open.`, 'usage');
    return opened.collection;
  }

  async resolver({ root, environment }: { root: string; environment?: string }): Promise<Resolver> {
    const collection = await this.get(root);
    const { captured } = this.opened.get(root)!;
    return new Resolver(this.core, collection, { environment }, captured.getOrInsert(environment ?? '', new Map()));
  }

  async open(folder: string): Promise<string> {
    const found = findCollection(folder);
    const root = found?.root ?? realpathSync.native(folder);
    if (!found) setKeys(new Collection(root), 'collection.yml', { format: FORMAT, name: basename(root) });
    await this.ready;
    if (!this.opened.has(root)) this.hold(root);
    await this.remember(root);
    return root;
  }

  async close(root: string): Promise<void> {
    await this.get(root);
    unwatch(this.opened.get(root)!);
    this.opened.delete(root);
    await this.remember(root);
  }

  private hold(root: string): void {
    this.opened.set(root, { collection: new Collection(root), watchers: [], captured: new Map() });
  }

  private async remember(root: string): Promise<void> {
    await this.core.recorder.putDocument(...DOCUMENT, JSON.stringify([...this.opened.keys()]));
    this.core.emit('collectionChanged', { root });
  }

  /** One watcher a folder: on Linux a recursive one opens every file. They are renewed, since git replaces folders. */
  private async watchedView(opened: Opened): Promise<CollectionView> {
    const { root } = opened.collection;
    const view = await opened.collection.view();
    if (this.closed || this.opened.get(root) !== opened) return view;
    const changed = (): void => {
      opened.timer ??= setTimeout(() => {
        opened.timer = undefined;
        this.core.emit('collectionChanged', { root });
      }, SETTLE_MILLISECONDS);
    };
    const folders = ['', ENVIRONMENTS, ...view.items.filter(({ kind }) => kind === 'folder').map(({ path }) => path)];
    const old = opened.watchers;
    opened.watchers = [
      ...folders.flatMap((folder) => watching(join(root, folder), (name) => !name?.startsWith('.') && changed())),
      ...watching(dirname(root), (name) => name === basename(root) && changed()),
    ];
    // A file that landed in a new folder before its watcher did would otherwise be missed.
    if (old.length > 0 && opened.watchers.length > old.length) changed();
    for (const watcher of old) watcher.close();
    return view;
  }

  private emptyTrash(): void {
    for (const name of statSync(this.trash, { throwIfNoEntry: false }) ? readdirSync(this.trash) : []) {
      const path = join(this.trash, name);
      const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0);
      if (age > TRASH_DAYS * 86_400_000) rmSync(path, { recursive: true, force: true });
    }
  }
}

/** None for a folder that is not there. */
function watching(folder: string, onChange: (name: string | null) => unknown): FSWatcher[] {
  try {
    return [watch(folder, { persistent: false }, (_event, name) => onChange(name)).on('error', () => onChange(null))];
  } catch {
    return [];
  }
}

function unwatch({ watchers, timer }: Opened): void {
  clearTimeout(timer);
  for (const watcher of watchers) watcher.close();
}
