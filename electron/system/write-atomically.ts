import { randomUUID } from 'node:crypto';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../../shared/user-error';

const REASONS: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'its disk is read-only',
  ENOSPC: 'the disk is full',
};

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
  const refusal = (why: string): UserError => new UserError(`${path} cannot be written: ${why}.`, 'usage');
  const destination = await realpath(path).catch(() => path);
  const existing = await stat(destination).catch(() => undefined);
  if (!/[^\\/]$/.test(path) || (existing && !existing.isFile())) throw refusal('it is not the name of a plain file');
  const draft = draftBeside(destination);
  try {
    await writeFile(draft, '', { flag: 'wx' });
    return await work(draft, destination);
  } catch (error) {
    const { syscall, code = '' } = error as NodeJS.ErrnoException;
    throw syscall ? refusal(REASONS[code] ?? messageOf(error)) : error;
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}
