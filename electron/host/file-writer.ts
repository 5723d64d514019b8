import { randomUUID } from 'node:crypto';
import { mkdtemp, open, rename, rm, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { filesApi } from '../../shared/host/host-api';
import { safeFileName } from '../../shared/host/safe-file-name';
import { unwritableFile } from '../system/file-errors';
import { draftBeside } from '../system/write-atomically';
import { hostGroup } from './serve-page';

interface OpenFile {
  file: FileHandle;
  writingTo: string;
  destination: string;
}

/** Writes the files that a page saves or uploads, a slice at a time. */
export class FileWriter {
  private readonly files = new Map<string, OpenFile>();
  private readonly temporaryFolders: string[] = [];

  readonly group = hostGroup(filesApi, {
    append: async ({ handle, bytes }) => {
      const { file, destination } = this.find(handle);
      await file.appendFile(bytes).catch(failedToSave(destination));
    },
    finish: async ({ handle }) => {
      const { file, writingTo, destination } = this.find(handle);
      await file.close().catch(failedToSave(destination));
      await rename(writingTo, destination).catch(failedToSave(destination));
      this.files.delete(handle);
      return destination;
    },
    discard: ({ handle }) => this.discard(handle),
    createTemporary: async ({ name }) => this.createAt(await this.temporaryPath(name)),
  });

  /** Whatever is at the path stays whole until the new file is finished. */
  createAt(path: string): Promise<string> {
    return this.create(draftBeside(path), path).catch(failedToSave(path));
  }

  /** Never replaces a file or follows a link. `copies` remembers the numbers taken, for many files of one name. */
  async createIn(folder: string, untrustedName: string, copies: Map<string, number>): Promise<string> {
    const name = safeFileName(untrustedName);
    for (let copy = (copies.get(name) ?? 0) + 1; ; copy++) {
      copies.set(name, copy);
      const path = join(folder, safeFileName(untrustedName, copy));
      try {
        return await this.create(path, path);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') failedToSave(path)(error);
      }
    }
  }

  /** A private place that lasts until `close`. */
  async temporaryPath(untrustedName: string): Promise<string> {
    const folder = await mkdtemp(join(tmpdir(), 'a2a-lens-'));
    this.temporaryFolders.push(folder);
    return join(folder, safeFileName(untrustedName));
  }

  async close(): Promise<void> {
    await Promise.all([...this.files.keys()].map((handle) => this.discard(handle)));
    await Promise.all(this.temporaryFolders.map((folder) => rm(folder, { recursive: true, force: true })));
  }

  private async create(writingTo: string, destination: string): Promise<string> {
    const handle = randomUUID();
    this.files.set(handle, { file: await open(writingTo, 'wx'), writingTo, destination });
    return handle;
  }

  private async discard(handle: string): Promise<void> {
    const { file, writingTo } = this.find(handle);
    this.files.delete(handle);
    await file.close();
    await rm(writingTo, { force: true });
  }

  private find(handle: string): OpenFile {
    const found = this.files.get(handle);
    if (!found) throw new Error('That file is not open.');
    return found;
  }
}

function failedToSave(path: string): (error: unknown) => never {
  return (error) => {
    throw unwritableFile(path, error);
  };
}
