import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { openPromise } from 'yauzl';
import { ZipFile } from 'yazl';
import type { Core } from '../../electron/engine/core';
import { importTrace, traceJobs } from '../../electron/traces/traces';
import { ROOT } from '../../scripts/root';
import type { Frame } from '../../shared/recording/frame';
import { packSegment } from '../../shared/recording/segment';
import { scratchFolder } from './core';

export const VERSION_1 = join(ROOT, 'test/fixtures/version-1.a2atrace');

export async function unzip(path: string) {
  const zip = await openPromise(path, { autoClose: false });
  const files: Record<string, Buffer> = {};
  for await (const entry of zip.eachEntry())
    files[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  zip.close();
  return files;
}

export function zipped(files: Record<string, string | Buffer>, compress = true) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name, { compress });
  zip.end();
  return buffer(zip.outputStream);
}

export function fileWith(content: string | Buffer, name = 'sample.a2atrace') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** Opens a file. `json` is what `trace show --json` would print. */
export async function opened(core: Core, path: string) {
  const imported = await importTrace(core, path);
  const id = imported.recordingIds[0]!;
  return { ...imported, id, json: JSON.parse(await traceJobs(core).json(id)) };
}

/** Stores frames as a recording. */
export async function stored(core: Core, frames: Frame[], about: object = {}) {
  const id = crypto.randomUUID();
  const info = {
    id,
    kind: 'call',
    agent: 'http://127.0.0.1:1',
    agentName: 'Script',
    startedAt: 1e12,
    ...about,
  } as const;
  await core.recorder.append(id, packSegment(frames), info);
  return id;
}
