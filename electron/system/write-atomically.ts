import { randomUUID } from 'node:crypto';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unwritableFile } from './file-errors';

/** A new, hidden name on the same disk, from which a rename is atomic. */
export function draftBeside(path: string): string {
  return join(dirname(path), `.${randomUUID()}.part`);
}

/** Has `write` fill a file beside `path`. Whatever is at `path` stays whole until that file is finished. */
export function writeAtomically<Result>(path: string, write: (draft: string) => Promise<Result>): Promise<Result> {
  return withDraft(path, async (draft, destination) => {
    const result = await write(draft);
    await rename(draft, destination);
    return result;
  });
}

/** Throws now what writing to the path would throw later, as far as that can be known. */
export function checkWritable(path: string): Promise<void> {
  return withDraft(path, async () => {});
}

async function withDraft<Result>(
  path: string,
  work: (draft: string, destination: string) => Promise<Result>,
): Promise<Result> {
  const destination = await realpath(path).catch(() => path);
  const existing = await stat(destination).catch(() => undefined);
  if (!/[^\\/]$/.test(path) || (existing && !existing.isFile()))
    throw unwritableFile(path, 'it is not the name of a plain file');
  const draft = draftBeside(destination);
  try {
    await writeFile(draft, '', { flag: 'wx' });
    return await work(draft, destination);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? unwritableFile(path, error) : error;
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}
