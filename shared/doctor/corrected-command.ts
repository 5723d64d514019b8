import { Variables } from '../snippets/outline-request';
import { shellCommand, type Template } from '../snippets/template';
import { inCurrentDialect } from './apply-change';
import type { Change } from './diagnosis';
import { OPERATIONS } from '../protocol/wire';

const CERTIFICATE_OPTIONS = ['--ca', '--cert', '--key'];

/** A command as it was typed, without the program's name, and the word of it that names the agent. */
export interface TypedCommand {
  args: string[];
  agent: string;
}

/** The typed command with a change made and each secret read from a variable. Undefined if it cannot say the change. */
export function correctedCommand(
  { args, agent }: TypedCommand,
  change: Change,
  more: string[] = [],
): string | undefined {
  const { url, binding, version, tenant, mode, restMediaType, extensions = [], withoutHeaders = [] } = change;
  const [name = ''] = args;
  const makesCall = name === 'send' || name === 'call';
  if (!makesCall && Object.keys(change).some((setting) => setting !== 'agent')) return undefined;
  if (name === 'call' && mode === 'poll') return undefined;

  const settings = Object.entries({
    '--binding': binding,
    '--protocol': version,
    '--url': url,
    '--tenant': tenant,
    '--mode': name === 'send' ? mode : undefined,
    '--rest-media-type': restMediaType,
  }).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const isReplaced = (option = '', value = ''): boolean =>
    settings.some(([flag]) => flag === option) ||
    (CERTIFICATE_OPTIONS.includes(option) && more.includes(option)) ||
    (isHeaderOption(option) && withoutHeaders.includes(value.split(':', 1)[0]!.trim().toLowerCase()));
  const kept = args
    .slice(0, end)
    .flatMap((word) => /^(--[a-z][\w-]*)=(.*)$|^(-H)(.+)$/s.exec(word)?.slice(1).filter(isDefined) ?? word)
    .filter((word, i, words) => !isReplaced(word, words[i + 1]) && !isReplaced(words[i - 1], word));
  const words = [
    ...kept,
    ...settings.filter(([flag, value]) => value || flag === '--tenant').flat(),
    ...extensions.flatMap((uri) => ['--extension', uri]),
    ...(change.base64FileBytes ? ['--base64-file-bytes'] : []),
    ...more,
    ...args.slice(end),
  ];
  if (change.agent && words.includes(agent, 1)) words[words.indexOf(agent, 1)] = change.agent;
  if (name === 'call') correctOperation(words, change);
  return shellCommand([['a2a-lens', ...withVariables(words)]]);
}

function correctOperation(words: string[], { mode }: Change): void {
  const at = words.findIndex((word) => OPERATIONS.some((name) => name.toLowerCase() === word.toLowerCase()));
  const operation = OPERATIONS.find((name) => name.toLowerCase() === words[at]?.toLowerCase());
  if (!operation) return;
  if (mode) words[at] = 'SendMessage';
  const params = words.findIndex((word, i) => i > at && word.trimStart().startsWith('{'));
  if (params >= 0) words[params] = inCurrentDialect({ operation, params: words[params]! }, 0);
}

function withVariables(words: string[]): (Template | string)[] {
  const variables = new Variables({});
  // Headers go first, so that their secrets are recognised in the other words too.
  const headers = words.map((word, i) => {
    const [, name, value] = (isHeaderOption(words[i - 1]) && /^([^:]*):\s*(.+)$/s.exec(word)) || [];
    return value && [`${name}: `, ...variables.header([name!.trim(), value])[1]];
  });
  return words.map((word, i) => {
    const isAddress = /^[^\s"{]*(?:\?|@)/.test(word);
    const template = headers[i] || (isAddress ? variables.url(word) : variables.json(word));
    return template.every((piece) => typeof piece === 'string') ? template.join('') : template;
  });
}

function isHeaderOption(word: string | undefined): boolean {
  return word === '-H' || word === '--header';
}

function isDefined(piece: string | undefined): boolean {
  return piece !== undefined;
}
