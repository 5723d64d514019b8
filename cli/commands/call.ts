import { InvalidArgumentError, type Command } from 'commander';
import { OPERATIONS, type Operation } from '../../shared/protocol/wire';
import { addCallOptions, type CallOptions } from '../calls/call-options';
import { AGENT_HELP } from '../options';

export function define(program: Command): void {
  const command = program
    .command('call')
    .description('call one operation, in 1.0 names and shapes whatever the version')
    .argument('<agent>', AGENT_HELP)
    .argument('<operation>', OPERATIONS.join(', '), parseOperation)
    .argument('[params]', 'a JSON object', '{}');
  addCallOptions(command).action(async (agent: string, operation: Operation, params: string, options: CallOptions) => {
    const { makeCall } = await import('../calls/make-call');
    await makeCall(agent, { operation, params, follow: 'none' }, options);
  });
}

function parseOperation(text: string): Operation {
  const operation = OPERATIONS.find((name) => name.toLowerCase() === text.trim().toLowerCase());
  if (operation) return operation;
  const legacy = text.includes('/') ? ' For a 0.3 method, give its 1.0 name and add --protocol 0.3.' : '';
  throw new InvalidArgumentError(`Choose from ${OPERATIONS.join(', ')}.${legacy}`);
}
