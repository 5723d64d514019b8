import type { Command } from 'commander';
import { UserError } from '../../shared/user-error';
import { parsePort } from '../options';

export function define(program: Command): void {
  program
    .command('web', { isDefault: true })
    .description('serve the workspace to a browser (the default)')
    .option('--port <port>', 'the loopback port; 0 takes a free one', parsePort, 0)
    .option('--no-open', 'only print the address')
    // A mistyped command arrives here, as an argument of the default one.
    .allowExcessArguments()
    .action(async (options: { port: number; open: boolean }, { args: [unknown] }: Command) => {
      if (unknown !== undefined) {
        const names = program.commands.map((command) => command.name()).join(', ');
        throw new UserError(`There is no command "${unknown}". The commands are ${names}.`, 'usage');
      }
      const { runWeb } = await import('../web/run-web');
      await runWeb(options);
    });
}
