import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes files by their paths below a folder, and gives its real path. */
export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return realpathSync.native(folder);
}

/** The YAML of a request that sends a text, followed by more lines. */
export function sending(text: string, more = ''): string {
  return `operation: SendStreamingMessage\nparams:\n  message:\n    parts:\n      - text: ${text}\n${more}`;
}
