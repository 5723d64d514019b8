#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../package.json';
import { messageOf, UserError } from '../shared/user-error';
import { printFailure } from './output';

/** Each file defines its options, and loads the code behind them only when it runs. */
const commands = import.meta.glob<{ define(program: Command): void }>('./commands/*.ts', { eager: true });

const program = new Command('a2a-lens')
  .description(description)
  .version(version)
  .exitOverride()
  .showSuggestionAfterError();
for (const { define } of Object.values(commands)) define(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    process.exitCode = error instanceof UserError && error.code === 'usage' ? 2 : 1;
    printFailure(error instanceof Error ? error : new Error(messageOf(error)), process.argv.includes('--json'));
  }
}
