import { correctedCommand } from '../../shared/doctor/corrected-command';
import { AUTH_SETTINGS } from '../auth-options';
import type { CallOptions } from './call-options';

/** The settings that decide how the agent is reached, which the next message of a task needs too. */
const KEPT: (keyof CallOptions)[] = [
  'binding',
  'protocol',
  'url',
  'tenant',
  'extension',
  'restMediaType',
  'base64FileBytes',
  ...AUTH_SETTINGS,
];

/** The command that continues a task, with the secrets in its headers read from variables. */
export function answerCommand(
  agent: string,
  taskId: string,
  contextId: string | undefined,
  options: CallOptions,
): string {
  const kept = KEPT.flatMap((setting) => {
    const flag = `--${setting.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    return [options[setting] ?? []].flat().flatMap((value) => (value === true ? flag : [flag, String(value)]));
  });
  const headers = (options.header ?? []).flatMap(([name, value]) => ['-H', `${name}: ${value}`]);
  const ids = ['--task', taskId, ...(contextId ? ['--context', contextId] : [])];
  return correctedCommand({ args: ['send', agent, '…', ...ids, ...kept, ...headers], agent }, {})!;
}
