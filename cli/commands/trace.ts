import { Option, type Command } from 'commander';
import { EXPORT_FORMATS, SCOPES } from '../../shared/traces/trace';
import { addMuteOption } from '../mute-option';
import { collect, parseWhole } from '../options';
import type { ExportOptions } from '../traces/export';
import type { ShowOptions } from '../traces/show';

const SOURCE = 'a trace, a HAR file, or the id of a recording in history';
const JSON_OPTION = ['--json', 'print one JSON object'] as const;

export function define(program: Command): void {
  const trace = program.command('trace').description('show, export and compare recordings');
  addMuteOption(trace.command('show'))
    .description('print the timeline and findings of a recording')
    .argument('[source]', `${SOURCE}; by default, the latest`)
    .option(...JSON_OPTION)
    .action(async (source: string | undefined, options: ShowOptions) =>
      (await import('../traces/show')).show(source, options),
    );
  trace
    .command('export')
    .description('write a recording as a trace, a bug report, a web page or a HAR file')
    .argument('[source]', `${SOURCE}; by default, the latest`)
    .argument('[output]', 'the same as --output')
    .option('-o, --output <file>', 'by default, a bug report goes to standard output')
    .addOption(
      new Option('--format <format>', "by default, the output's extension").choices([...EXPORT_FORMATS, 'markdown']),
    )
    .addOption(new Option('--scope <scope>', 'how much to export; by default, the recording').choices(SCOPES))
    .option('--request <number>', 'the request, or the one whose task is meant; by default, the last', parseWhole(1))
    .option('--mask <text>', 'mask this text too', collect())
    .option('--without-files', 'leave out the contents of files')
    .option(...JSON_OPTION)
    .action(async (source: string | undefined, output: string | undefined, options: ExportOptions) =>
      (await import('../traces/export')).exportSource(source, { output, ...options }),
    );
  trace
    .command('diff')
    .description('compare two recordings, ignoring ids, times and chunk boundaries; exits with 1 if they differ')
    .argument('<before>', SOURCE)
    .argument('<after>', SOURCE)
    .option(...JSON_OPTION)
    .action(async (before: string, after: string, options: { json?: boolean }) =>
      (await import('../traces/diff')).diff(before, after, options),
    );
  trace
    .command('list')
    .description('list the recordings in history')
    .argument('[search]', 'words to look for')
    .option('--limit <count>', 'how many', parseWhole(1), 20)
    .option(...JSON_OPTION)
    .action(async (search: string | undefined, options: { limit: number; json?: boolean }) =>
      (await import('../traces/list')).list(search, options),
    );
}
