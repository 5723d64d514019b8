import { randomUUID } from 'node:crypto';
import { cpSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { extname, join } from 'node:path';
import { isWithin, kindOfFile, parentOf, stemOf } from '../../shared/collections/paths';
import { UserError } from '../../shared/user-error';
import type { Collection } from './collection';
import { nextSeq, setKeys } from './saver';

const WHOLE = { recursive: true, verbatimSymlinks: true, errorOnExist: true, force: false };

function isFolder(collection: Collection, path: string): boolean {
  return lstatSync(collection.entryAt(path)).isDirectory();
}

function setOwnKeys(collection: Collection, path: string, values: { name?: string; seq?: number }): void {
  setKeys(collection, isFolder(collection, path) ? collection.settingsPath(path) : path, values);
}

function freePathFor(collection: Collection, path: string, folder: string, name: string): string {
  return collection.freePath(folder, name, isFolder(collection, path) ? '' : extname(path));
}

/** Writes as few `seq` keys as give a folder this order. */
async function putInOrder(collection: Collection, folder: string, order: string[], moved: string): Promise<void> {
  const holds = async (): Promise<boolean> => {
    const children = await collection.children(folder);
    const sound = new Set(children.filter(({ problem }) => !problem).map(({ path }) => path));
    const wanted = order.filter((path) => sound.has(path));
    return [...sound].every((path, index) => path === wanted[index]);
  };
  if (await holds()) return;
  const entries = new Map((await collection.children(folder)).map((entry) => [entry.path, entry]));
  for (const everyone of [false, true]) {
    order.forEach((path, index) => {
      const { seq, problem } = entries.get(path) ?? {};
      const needed = everyone || path === moved || seq !== undefined;
      if (needed && !problem && seq !== index + 1) setOwnKeys(collection, path, { seq: index + 1 });
    });
    if (await holds()) return;
  }
}

async function orderOf(collection: Collection, folder: string): Promise<string[]> {
  return (await collection.children(folder)).map(({ path }) => path);
}

export async function addFolder(collection: Collection, parent: string, name: string): Promise<string> {
  const path = collection.freePath(parent, name, '');
  // Git keeps no empty folder.
  setKeys(collection, `${path}/folder.yml`, { name, seq: await nextSeq(collection, parent) });
  return path;
}

/** The file follows the name, and the item keeps its place. */
export async function renameItem(collection: Collection, path: string, name: string): Promise<string> {
  if (path === '') setKeys(collection, collection.settingsPath(''), { name });
  if (path === '') return path;
  const folder = parentOf(path);
  const isEnvironment = kindOfFile(path) === 'environment';
  const order = isEnvironment ? [] : await orderOf(collection, folder);
  if (!isEnvironment) setOwnKeys(collection, path, { name });
  if (stemOf(path) === name) return path;
  const renamed = freePathFor(collection, path, folder, name);
  renameSync(collection.entryAt(path), collection.entryAt(renamed));
  if (!isEnvironment) await putInOrder(collection, folder, order.with(order.indexOf(path), renamed), renamed);
  return renamed;
}

export async function duplicateItem(collection: Collection, path: string): Promise<string> {
  const folder = parentOf(path);
  const order = await orderOf(collection, folder);
  const { name, problem } = collection.entry(path, isFolder(collection, path) ? 'folder' : 'request');
  const copy = freePathFor(collection, path, folder, `${stemOf(path)} copy`);
  if (isFolder(collection, path)) cpSync(collection.entryAt(path), collection.entryAt(copy), WHOLE);
  else collection.write(copy, collection.readBytes(path));
  if (!problem) setOwnKeys(collection, copy, { name: `${name} copy` });
  await putInOrder(collection, folder, order.toSpliced(order.indexOf(path) + 1, 0, copy), copy);
  return copy;
}

/** Puts an item into a folder, before another or last. */
export async function moveItem(collection: Collection, path: string, folder: string, before?: string): Promise<string> {
  if (isWithin(folder, path)) throw new UserError('A folder cannot be moved into itself.', 'usage');
  const others = (await orderOf(collection, folder)).filter((other) => other !== path);
  const moved = parentOf(path) === folder ? path : freePathFor(collection, path, folder, stemOf(path));
  renameSync(collection.entryAt(path), collection.entryAt(moved));
  const at = before !== undefined && others.includes(before) ? others.indexOf(before) : others.length;
  await putInOrder(collection, folder, others.toSpliced(at, 0, moved), moved);
  return moved;
}

/** Moves an item to `trash`, and gives the ticket that brings it back. */
export function removeItem(collection: Collection, path: string, trash: string): string {
  const ticket = randomUUID();
  mkdirSync(trash, { recursive: true });
  carry(collection.entryAt(path), join(trash, ticket));
  return ticket;
}

export function restoreItem(collection: Collection, path: string, trash: string, ticket: string): void {
  const held = join(trash, ticket);
  const extension = lstatSync(held).isDirectory() ? '' : extname(path);
  const free = collection.exists(path) ? collection.freePath(parentOf(path), stemOf(path), extension) : path;
  mkdirSync(collection.locate(parentOf(path)), { recursive: true });
  carry(held, collection.entryAt(free));
}

/** The data folder may be on another drive, where nothing can be renamed to. */
function carry(from: string, to: string): void {
  cpSync(from, to, WHOLE);
  rmSync(from, { recursive: true });
}
