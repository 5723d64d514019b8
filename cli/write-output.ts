import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { unwritableFile } from '../electron/system/file-errors';

export function writeOutput(file: string, text: string, flag = 'w'): void {
  try {
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag });
  } catch (error) {
    throw unwritableFile(file, error);
  }
}

/** Throws now what `writeOutput` would throw later, and leaves the file as it is. */
export function checkOutput(file: string): void {
  const isNew = !existsSync(file);
  writeOutput(file, '', 'a');
  if (isNew) rmSync(file);
}
