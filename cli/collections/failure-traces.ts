import { createHash } from 'node:crypto';
import { createReadStream, lstatSync } from 'node:fs';
import { appendFile, mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { Core } from '../../electron/engine/core';
import { YAML_EXTENSION } from '../../shared/collections/paths';
import type { RequestResult } from '../../shared/collections/run-results';
import { safeFileName } from '../../shared/host/safe-file-name';

const LISTED_TRACE = /^([\da-f]{64}) {2}([^\\/\n]+\.a2atrace)$/gm;

/**
 * Writes the trace of each failure, in place of those that the same run left last time. A hidden file lists what was
 * written, with checksums, so that no other file is ever deleted or replaced.
 */
export class FailureTraces {
  private folder: string | undefined;
  private readonly listName: string;
  private removing?: Promise<void>;

  /** Runs are the same if they write the same report or, without one, have the same `subject`. */
  constructor(
    private readonly core: Core,
    { trace, junit }: { trace?: string; junit?: string },
    subject: unknown[],
  ) {
    this.folder = trace ?? (junit && dirname(junit));
    const run = junit ? relative(this.folder!, junit) : JSON.stringify(subject);
    this.listName = `.a2a-lens-traces-${createHash('sha256').update(run).digest('hex').slice(0, 12)}`;
  }

  async keep(result: RequestResult): Promise<void> {
    if (!result.recordingId) return;
    await this.removeEarlier();
    const folder = (this.folder ??= await mkdtemp(join(tmpdir(), 'a2a-lens-run-')));
    await mkdir(folder, { recursive: true });
    const stem = [result.path.replace(YAML_EXTENSION, '').replaceAll('/', '-'), result.lane].filter(Boolean).join(' ');
    let [name, copy] = ['', 0];
    do name = safeFileName(`${stem}.a2atrace`, ++copy);
    while (lstatSync(join(folder, name), { throwIfNoEntry: false }));
    const path = join(folder, name);
    const { exportTrace } = await import('../../electron/traces/traces');
    await exportTrace(this.core, { recordingIds: [result.recordingId], path });
    result.trace = path;
    await appendFile(join(folder, this.listName), `${await checksumOf(path)}  ${name}\n`);
  }

  /** Not before there is a result: a run that cannot start leaves the earlier report, which needs its traces. */
  removeEarlier(): Promise<void> {
    return (this.removing ??= this.folder ? removeListed(join(this.folder, this.listName)) : Promise.resolve());
  }
}

async function removeListed(list: string): Promise<void> {
  const listed = isFile(list) ? await readFile(list, 'utf8') : '';
  for (const [, checksum, name] of listed.matchAll(LISTED_TRACE)) {
    const path = join(dirname(list), name!);
    if (isFile(path) && (await checksumOf(path)) === checksum) await rm(path);
  }
  await rm(list, { force: true });
}

function isFile(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

async function checksumOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path)) hash.update(piece as Buffer);
  return hash.digest('hex');
}
