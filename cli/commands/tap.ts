import type { Command } from 'commander';
import { addAuthOptions } from '../auth-options';
import { addMuteOption } from '../mute-option';
import { addRequestOptions, AGENT_HELP, parsePort } from '../options';
import type { TapOptions } from '../relay/run-tap';

export function define(program: Command): void {
  const command = program
    .command('tap')
    .description('record what your own client and an agent say to each other')
    .argument('<agent>', AGENT_HELP)
    .option('--port <port>', 'for the card and every binding; by default, any free one', parsePort)
    .option('--trace <file>', 'on Ctrl+C, write the calls to a .a2atrace file')
    .addHelpText(
      'after',
      '\nHeaders, credentials and the timeout serve only to read the card. None is added to a call.\n' +
        'The certificate of --cert is shown to the agent in every call, for mutual TLS.',
    );
  addAuthOptions(addMuteOption(addRequestOptions(command))).action(async (agent: string, options: TapOptions) =>
    (await import('../relay/run-tap')).runTap(agent, options),
  );
}
