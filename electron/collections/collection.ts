import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CollectionView, InheritedView, Item } from '../../shared/api/collections';
import type { FileKind, FileOf, Inherited } from '../../shared/collections/file-schemas';
import { parseFile } from '../../shared/collections/parse-file';
import { ENVIRONMENTS, kindOfFile, parentOf, stemOf } from '../../shared/collections/paths';
import { ATTACHMENTS, YAML_EXTENSION } from '../../shared/collections/paths';
import { FileError, type Problem } from '../../shared/collections/problem';
import { messageOf, UserError } from '../../shared/user-error';
import { Folder } from './folder';

const MAX_ENTRIES = 100_000;
const BUSY_MILLISECONDS = 15;

export interface Entry extends Item {
  seq?: number;
}

/** The collection that a folder or file is in, and its path there. */
export function findCollection(target: string): { root: string; path: string } | undefined {
  if (!existsSync(target)) throw new UserError(`There is no folder or file ${target}.`, 'usage');
  const isFolder = statSync(target).isDirectory();
  const real = isFolder ? realpathSync.native(target) : join(realpathSync.native(dirname(target)), basename(target));
  for (let root = isFolder ? real : dirname(real); ; root = dirname(root)) {
    if (new Folder(root).yamlAt('collection')) {
      const path = relative(root, real).replaceAll(sep, '/');
      return { root, path: isFolder || kindOfFile(path) === 'request' ? path : parentOf(path) };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** Reads a collection's files, each only when it has changed. */
export class Collection extends Folder {
  private readonly parsed = new Map<string, { stamp: string; file?: unknown; error?: unknown }>();
  private collator?: Intl.Collator;

  get name(): string {
    return attempt('', () => this.settings()).value?.name ?? basename(this.root);
  }

  /** Never change the result in place. */
  read<Kind extends FileKind>(kind: Kind, path: string): FileOf<Kind> {
    const stats = statSync(join(this.root, path), { throwIfNoEntry: false });
    const stamp = `${kind} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    let held = this.parsed.get(path);
    if (held?.stamp !== stamp) {
      try {
        held = { stamp, file: parseFile(kind, this.readText(path), path) };
      } catch (error) {
        held = { stamp, error };
      }
      this.parsed.set(path, held);
    }
    if (held.error) throw held.error;
    return held.file as FileOf<Kind>;
  }

  /** The file with a folder's settings, which need not exist. */
  settingsPath(folder: string): string {
    const stem = folder === '' ? 'collection' : `${folder}/folder`;
    return this.yamlAt(stem) ?? `${stem}.yml`;
  }

  settings(): FileOf<'collection'> {
    return this.read('collection', this.settingsPath(''));
  }

  folderSettings(folder: string): FileOf<'folder'> {
    const path = this.settingsPath(folder);
    return this.exists(path) ? this.read('folder', path) : {};
  }

  /** The settings of the collection, then of each folder down to this one. */
  levels(folder: string): Inherited[] {
    return folder === '' ? [this.settings()] : [...this.levels(parentOf(folder)), this.folderSettings(folder)];
  }

  /** Where the requests of a folder get their auth and headers from. */
  inheritedIn(folder: string): InheritedView {
    const above: InheritedView = folder === '' ? { headers: [] } : this.inheritedIn(parentOf(folder));
    const { auth, headers = {} } = this.levels(folder).at(-1)!;
    const [from, names] = [this.settingsPath(folder), Object.keys(headers)];
    const replaced = new Set(names.map((name) => name.toLowerCase()));
    return {
      auth: auth ? { type: auth.type, from } : above.auth,
      headers: [
        ...above.headers.filter(({ name }) => !replaced.has(name.toLowerCase())),
        ...names.filter((name) => headers[name]).map((name) => ({ name, from })),
      ],
    };
  }

  environments(): Item[] {
    const files = this.exists(ENVIRONMENTS) ? (attempt('', () => this.entries(ENVIRONMENTS)).value ?? []) : [];
    return files
      .filter(({ name }) => YAML_EXTENSION.test(name))
      .map(({ name }) => `${ENVIRONMENTS}/${name}`)
      .map((path) => {
        const { problem } = attempt(path, () => this.read('environment', path));
        return { path, name: stemOf(path), kind: 'request', problem };
      });
  }

  environment(name: string): FileOf<'environment'> {
    const all = this.environments();
    const [found, twin] = all.filter((other) => other.name.normalize() === stemOf(name).normalize());
    if (twin) throw new FileError({ file: twin.path, message: `${found!.path} exists too. Keep only one.` });
    if (found) return this.read('environment', found.path);
    const others = all.length > 0 ? `It has ${all.map((other) => other.name).join(', ')}.` : 'It has none.';
    throw new UserError(`The collection has no environment “${name}”. ${others}`, 'usage');
  }

  /** Everything below a folder, in the order of a run. A broken file is listed with its problem. */
  async itemsBelow(top: string): Promise<Entry[]> {
    const items: Entry[] = [];
    let seen = 0;
    let pauseAt = performance.now() + BUSY_MILLISECONDS;
    const breathe = async (): Promise<void> => {
      if (++seen > MAX_ENTRIES) throw new UserError(`${this.root} holds too many files to be a collection.`, 'usage');
      if (performance.now() < pauseAt) return;
      await nextTurn();
      pauseAt = performance.now() + BUSY_MILLISECONDS;
    };
    const walk = async (folder: string): Promise<void> => {
      for (const child of await this.children(folder, breathe)) {
        items.push(child);
        if (child.kind === 'folder' && !attempt('', () => this.entries(child.path)).problem) await walk(child.path);
      }
    };
    await walk(top);
    return items;
  }

  /** In natural order of file name, except that an item with `seq` takes that place. */
  async children(folder: string, breathe?: () => Promise<void>): Promise<Entry[]> {
    const children: Entry[] = [];
    for (const entry of this.entries(folder)) {
      await breathe?.();
      const path = posix.join(folder, entry.name);
      if (entry.isDirectory()) {
        const reserved = [ENVIRONMENTS, ATTACHMENTS].includes(path) || entry.name === 'node_modules';
        if (!reserved) children.push(this.entry(path, 'folder'));
      } else if (YAML_EXTENSION.test(path) && kindOfFile(path) === 'request')
        children.push(this.entry(path, 'request'));
    }
    const numbered = children.filter(({ seq }) => seq !== undefined).sort((a, b) => a.seq! - b.seq!);
    const ordered: Entry[] = [];
    let next = 0;
    for (const child of children) {
      if (child.seq !== undefined) continue;
      while (next < numbered.length && numbered[next]!.seq! <= ordered.length + 1) ordered.push(numbered[next++]!);
      ordered.push(child);
    }
    return ordered.concat(numbered.slice(next));
  }

  entry(path: string, kind: Item['kind']): Entry {
    const { value, problem } = attempt<Partial<FileOf<'request'>>>(path, () => {
      if (kind === 'request') return this.read('request', path);
      this.entries(path);
      return this.folderSettings(path);
    });
    return { path, kind, problem, name: value?.name || stemOf(path), operation: value?.operation, seq: value?.seq };
  }

  async view(): Promise<CollectionView> {
    const view = { root: this.root, name: this.name, items: [], environments: [] };
    try {
      this.settings();
      return { ...view, items: await this.itemsBelow(''), environments: this.environments() };
    } catch (error) {
      return { ...view, problem: problemOf('collection.yml', error) };
    }
  }

  private entries(folder: string): Dirent[] {
    const { compare } = (this.collator ??= new Intl.Collator('en', { numeric: true }));
    return readdirSync(this.locate(folder), { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.'))
      .map((entry) => ({ entry, stem: stemOf(entry.name) }))
      .sort((a, b) => compare(a.stem, b.stem))
      .map(({ entry }) => entry);
  }
}

function problemOf(file: string, error: unknown): Problem {
  return error instanceof FileError ? error.problem : { file, message: messageOf(error) };
}

function attempt<Value>(file: string, read: () => Value): { value?: Value; problem?: Problem } {
  try {
    return { value: read() };
  } catch (error) {
    return { problem: problemOf(file, error) };
  }
}
