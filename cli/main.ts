#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../package.json';
import { messageOf, UserError } from '../shared/user-error';
import { COMMANDS } from './commands';
import { printFailureJson } from './output';

const program = new Command('a2a-lens')
  .description(description)
  .version(version)
  .exitOverride()
  .showSuggestionAfterError();
for (const { define } of COMMANDS) define(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    // Commander has written it to standard error.
    if (error.exitCode !== 0 && process.argv.includes('--json'))
      printFailureJson(new UserError(error.message.replace(/^error: /, ''), 'usage'));
  } else {
    process.exitCode = error instanceof UserError && error.code === 'usage' ? 2 : 1;
    const agent = process.exitCode === 1 ? program.commands.find(({ args }) => args[0])?.args[0] : undefined;
    const { printFailure } = await import('./calls/print-diagnosis');
    printFailure(error instanceof Error ? error : new Error(messageOf(error)), agent, process.argv.includes('--json'));
  }
}

// A socket that is still connecting cannot be aborted, and would keep the process alive after its command has ended.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();
