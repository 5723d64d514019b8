import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { statSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, sep, win32 } from 'node:path';
import { parentOf, YAML_EXTENSION } from '../../shared/collections/paths';
import { FileError } from '../../shared/collections/problem';
import { formatBytes } from '../../shared/format';
import { safeFileName } from '../../shared/host/safe-file-name';
import { UserError } from '../../shared/user-error';
import { unwritableFile } from '../system/file-errors';
import { draftBeside } from '../system/write-atomically';

export const MAX_TEXT_BYTES = 5_000_000;
export const MAX_ATTACHMENT_BYTES = 100_000_000;

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** The one way to a collection's files. No path or link leads out of it, or to a hidden file such as `.env`. */
export class Folder {
  /** `root` is a real path. */
  constructor(readonly root: string) {}

  /** The real path of a file or folder, which need not exist yet. */
  locate(path: string): string {
    const relative = posix.normalize(path.replaceAll('\\', '/'));
    const real = win32.isAbsolute(relative) || path.includes('\0') ? '' : realPathOf(join(this.root, relative));
    if (real !== this.root && !real.startsWith(this.root + sep)) {
      throw new FileError({ file: path, message: 'It lies outside the collection’s folder, so it is not used.' });
    }
    if (real.slice(this.root.length).includes(`${sep}.`)) {
      throw new FileError({ file: path, message: 'A collection does not use hidden files.' });
    }
    return real;
  }

  exists(path: string): boolean {
    return lstatSync(join(this.root, path), { throwIfNoEntry: false }) !== undefined;
  }

  /** `stem.yml` or `stem.yaml`, whichever is there. */
  yamlAt(stem: string): string | undefined {
    const found = ['yml', 'yaml'].map((extension) => `${stem}.${extension}`).filter((path) => this.exists(path));
    if (found.length > 1) throw new FileError({ file: found[1]!, message: `${found[0]} exists too. Keep only one.` });
    return found[0];
  }

  readBytes(path: string, limit = MAX_ATTACHMENT_BYTES): Buffer {
    const fail = (message: string): FileError => new FileError({ file: path, message });
    const real = this.locate(path);
    try {
      const stats = statSync(real);
      if (!stats.isFile()) throw fail('It is not a file.');
      if (stats.size > limit) throw fail(`It is larger than ${formatBytes(limit)}.`);
      return readFileSync(real);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (error instanceof FileError) throw error;
      throw fail(code === 'ENOENT' ? 'There is no such file in the collection.' : `It cannot be read (${code}).`);
    }
  }

  readText(path: string): string {
    return decodeText(this.readBytes(path, MAX_TEXT_BYTES), path);
  }

  /** The file is either as it was or whole, whenever the program or the machine stops. */
  write(path: string, content: string | Uint8Array): void {
    const real = this.locate(path);
    const draft = draftBeside(real);
    try {
      mkdirSync(dirname(real), { recursive: true });
      const mode = statSync(real, { throwIfNoEntry: false })?.mode;
      writeFileSync(draft, content, { flag: 'wx', flush: mode !== undefined, mode });
      renameSync(draft, real);
    } catch (error) {
      if (existsSync(draft)) rmSync(draft);
      throw unwritableFile(path, error);
    }
  }

  /** The entry itself, so that moving or deleting a link leaves its target alone. */
  entryAt(path: string): string {
    if (/(^|[\\/])\.[^\\/]*$|^$|\\/.test(path)) throw new UserError(`${path} is no item of the collection.`, 'usage');
    return join(this.locate(parentOf(path)), posix.basename(path));
  }

  /** A path in `folder` for a new item, which takes no name that is in use or that has a meaning of its own. */
  freePath(folder: string, name: string, extension: string): string {
    const reserved =
      folder === '' ? /^(collection|environments|attachments|node_modules)$/i : /^(folder|node_modules)$/i;
    // The dash shields the name's own ending, which is no extension.
    const stem = safeFileName(`${name.replace(/[\\/]/g, '-')}.-.x`).replace(/(\.-)?\.x$/, '');
    for (let copy = 1; ; copy++) {
      const numbered = copy > 1 ? `${stem} ${copy}` : stem;
      const path = posix.join(folder, numbered + extension);
      const twin = YAML_EXTENSION.test(extension) && this.exists(posix.join(folder, `${numbered}.yaml`));
      if (!reserved.test(numbered) && !twin && !this.exists(path)) return path;
    }
  }
}

export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    const text = strictUtf8.decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Reported below, like UTF-16 without a byte-order mark.
  }
  throw new FileError({ file, message: 'It is not UTF-8 text. Save it with the encoding UTF-8.' });
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), path.slice(dirname(path).length));
  }
}
