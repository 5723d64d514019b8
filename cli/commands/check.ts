import type { Command } from 'commander';
import { DEFAULT_PROBE_SECONDS, WHAT_A_CHECK_DOES } from '../../shared/conformance/check-report';
import { addAuthOptions } from '../auth-options';
import { addReceiverOptions } from '../calls/call-options';
import type { CheckOptions } from '../check/check-agent';
import { addMuteOption } from '../mute-option';
import { addEndpointOptions, addRequestOptions, AGENT_HELP, collect } from '../options';

export function define(program: Command): void {
  const command = program
    .command('check')
    .summary('probe an agent for conformance, on every interface of its card')
    .description(`Probe an agent for conformance, on every interface of its card.\n\n${WHAT_A_CHECK_DOES}`)
    .argument('<agent>', AGENT_HELP)
    .option('--grid', 'only find out which versions and bindings are served; creates no task')
    .option('--only <rule>', 'run only this probe, or a group such as push (repeatable)', collect())
    .option('--prompt <text>', 'the ordinary message: one with a short answer and no side effects')
    .option('--long-prompt <text>', 'a message that starts a task of ten seconds or more')
    .option('--input-prompt <text>', 'a message that makes the agent ask for input')
    .option('--auth-prompt <text>', 'a message that makes the agent ask for authorization')
    .option('--other-identity-env <VAR>', 'the token, key or user:password of someone who must not see your tasks')
    .option('--patient', 'make the long wait for webhooks, to judge retries and timeouts')
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--markdown <file>', 'write a Markdown report')
    .option('--trace <file>', 'write the recordings behind the findings to a .a2atrace file');
  addAuthOptions(addReceiverOptions(addRequestOptions(addEndpointOptions(addMuteOption(command)))));
  const reword = (name: string, description: string): void => {
    command.options.find((option) => option.name() === name)!.description = description;
  };
  reword('timeout', `the time limit of each probe (default: ${DEFAULT_PROBE_SECONDS})`);
  reword('binding', 'check only this binding');
  reword('protocol', 'check only this A2A version');
  command.action(async (agent: string, options: CheckOptions) => {
    const { checkAgent } = await import('../check/check-agent');
    await checkAgent(agent, options);
  });
}
