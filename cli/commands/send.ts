import { Option, type Command } from 'commander';
import { addCallOptions, addPushOptions } from '../calls/call-options';
import type { SendOptions } from '../calls/send';
import { AGENT_HELP, collect, parseWhole } from '../options';

export function define(program: Command): void {
  const command = program
    .command('send')
    .description('send a message and follow its task')
    .argument('<agent>', AGENT_HELP)
    .argument('[text]', 'the message')
    .addOption(
      new Option('--mode <mode>', 'by default, stream if the card allows it and wait otherwise').choices([
        'stream',
        'wait',
        'poll',
        'push',
      ]),
    )
    .option('--file <file>', 'add a file part', collect())
    .option('--data <json>', 'add a data part', collect())
    .option('--task <id>', 'continue this task')
    .option('--context <id>', 'stay in this conversation')
    .option('--message-id <id>', 'by default, a new one')
    .option('--reference <id>', 'refer to an earlier task', collect())
    .option('--accept <type>', 'an accepted output mode', collect())
    .option('--history-length <count>', 'how many messages of history to ask for', parseWhole(0))
    .option('--metadata <json>', "the message's metadata");
  addPushOptions(addCallOptions(command)).action(
    async (agent: string, text: string | undefined, options: SendOptions) =>
      (await import('../calls/send')).send(agent, text, options),
  );
}
