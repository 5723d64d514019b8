import { Option, type Command } from 'commander';
import { parsePort } from '../options';
import type { ReplayOptions } from '../relay/run-replay';

export function define(program: Command): void {
  program
    .command('replay')
    .description('serve a trace as an agent')
    .argument('<trace>', 'a .a2atrace or HAR file')
    .option('--port <port>', 'for the card and every binding; by default, any free one', parsePort)
    .addOption(
      new Option('--pace <pace>', 'keep the recorded timing, or answer at once')
        .choices(['original', 'instant'])
        .default('original'),
    )
    .option('--agent <name>', 'the name or address of the agent to be, when the trace holds several')
    .option('--json', 'on Ctrl+C, print one JSON object')
    .action(async (trace: string, options: ReplayOptions) =>
      (await import('../relay/run-replay')).runReplay(trace, options),
    );
}
