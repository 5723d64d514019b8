import { Option } from 'commander';
import { ENV_NAME, isVariableName } from '../../shared/collections/variables';
import { UserError } from '../../shared/user-error';
import { collect } from '../options';

export interface SecretOptions {
  secretEnv?: [name: string, variable: string][];
}

export function secretOption(): Option {
  const help = 'give the secret {{name}} the value of the environment variable VAR (repeatable)';
  return new Option('--secret-env <name=VAR>', help).argParser(collect(parseSecret));
}

function parseSecret(text: string): [name: string, variable: string] {
  const [, name = text, variable = text] = /^(.*?)=(.*)$/s.exec(text) ?? [];
  if (isVariableName(name) && ENV_NAME.test(variable)) return [name, variable];
  // Commander's own error would print the argument, which may be the secret itself.
  throw new UserError('--secret-env takes the name of an environment variable, as in apiToken=API_TOKEN.', 'usage');
}
