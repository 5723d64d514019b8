import { createReadStream } from 'node:fs';
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { checkWritable } from '../../electron/system/write-atomically';
import { exportTrace, traceJobs } from '../../electron/traces/traces';
import { formatCount } from '../../shared/format';
import { describeNotFound, describeRemoved } from '../../shared/traces/report/facts';
import { EXPORT_FORMATS, type Exported, type ExportFormat, type Scope } from '../../shared/traces/trace';
import { UserError } from '../../shared/user-error';
import { inert, print, printNote, printProgress } from '../output';
import { withSource, type Source } from './with-source';

export interface ExportOptions {
  output?: string;
  format?: string;
  scope?: Scope;
  request?: number;
  mask?: string[];
  withoutFiles?: boolean;
  json?: boolean;
}

const OTHER_NAMES: Record<string, ExportFormat> = { markdown: 'md', htm: 'html', zip: 'a2atrace' };

export async function exportSource(name: string | undefined, options: ExportOptions): Promise<void> {
  const path = options.output === '-' ? undefined : options.output;
  const format = formatOf(options.format ?? (path === undefined ? 'md' : extname(path).slice(1).toLowerCase()));
  if (path === undefined) {
    if (format === 'a2atrace' || options.json) throw new UserError('Name the file to write with --output.', 'usage');
    return printFile((temporary) => withSource(name, (source) => write(source, temporary, format, options)));
  }
  await checkWritable(path);
  const exported = await withSource(name, (source) => write(source, path, format, options));
  if (options.json) return print(JSON.stringify({ path, format, ...exported }));
  print(`Wrote ${path}: ${formatCount(exported.exchanges, 'exchange')}.`);
  print(exported.removed.length > 0 ? `Removed: ${inert(describeRemoved(exported.removed))}.` : 'No secret was found.');
}

function formatOf(name: string): ExportFormat {
  const format = EXPORT_FORMATS.find((known) => known === name || known === OTHER_NAMES[name]);
  if (format) return format;
  throw new UserError(`End the file's name in .${EXPORT_FORMATS.join(', .')}, or give --format.`, 'usage');
}

async function write(source: Source, path: string, format: ExportFormat, options: ExportOptions): Promise<Exported> {
  const { core, recordingIds, interrupted: signal, file } = source;
  const { request, scope = request ? 'request' : undefined, mask, withoutFiles } = options;
  // A secret that was saved after the recording was made can stand in it unmasked.
  if (!file) await core.access.profiles.rememberAll();
  const exchange = request && (await exchangeOf(source, request));
  const exported = await exportTrace(core, {
    recordingIds,
    path,
    format,
    scope,
    exchange,
    mask,
    withoutFiles,
    signal,
    onProgress: (share) => printProgress(`${Math.floor(share * 100)}%`),
  }).finally(() => printProgress(''));
  for (const text of exported.notFound) printNote('warning', describeNotFound(text));
  return exported;
}

async function exchangeOf({ core, recordingIds }: Source, request: number): Promise<number> {
  if (recordingIds.length > 1) throw new UserError('--request needs a file with a single recording.', 'usage');
  const { requests } = await traceJobs(core).choices(recordingIds[0]!);
  if (request <= requests.length) return requests[request - 1]!.exchange;
  throw new UserError(`There is no request ${request}: the recording has ${formatCount(requests.length)}.`, 'usage');
}

async function printFile(fill: (path: string) => Promise<unknown>): Promise<void> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'a2a-lens-'));
  const path = join(folder.path, 'export');
  try {
    await fill(path);
    if (process.stdout.isTTY) process.stdout.write(inert(await readFile(path, 'utf8')));
    else await pipeline(createReadStream(path), process.stdout, { end: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}
