import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CallRequest } from '../shared/api/calls';
import { BINDINGS, isHeaderName, VERSIONS, type Binding, type Header, type Version } from '../shared/protocol/wire';
import { UserError } from '../shared/user-error';

export const AGENT_HELP = 'a base URL, a card URL or a card file';

export interface RequestOptions {
  header?: Header[];
  timeout?: number;
  json?: boolean;
}

export interface EndpointOptions {
  binding?: Binding;
  protocol?: Version;
  url?: string;
  tenant?: string;
}

/** -H, --timeout and --json. */
export function addRequestOptions(command: Command): Command {
  return command
    .option('-H, --header <header>', `a header, as 'Name: value'; 'Name:' leaves one out`, collect(parseHeader))
    .option('--timeout <seconds>', 'give up after this long', parseSeconds)
    .option('--json', 'print one JSON object');
}

/** --binding, --protocol, --url and --tenant. */
export function addEndpointOptions(command: Command): Command {
  return command
    .addOption(new Option('--binding <binding>', "by default, the card's first").choices(BINDINGS))
    .addOption(new Option('--protocol <version>', 'the A2A version to speak').choices(VERSIONS))
    .option('--url <url>', 'call this address instead of the one in the card')
    .option('--tenant <tenant>', "replaces the interface's tenant");
}

/** The part of a request that the shared options decide. */
export function requestSettings(
  agent: string,
  options: RequestOptions & EndpointOptions,
): Omit<CallRequest, 'operation' | 'params'> {
  const { binding, protocol, url, tenant, header, timeout } = options;
  return { agent, binding, url, tenant, version: protocol, headers: header, timeoutSeconds: timeout };
}

/** For an option that can be repeated. */
export function collect<Value = string>(
  parse: (text: string) => Value = (text) => text as Value,
): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function parseWhole(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? `${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number, ${range}.`);
  };
}

export const parsePort = parseWhole(0, 65535);

function parseSeconds(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds above 0.');
}

function parseHeader(text: string): Header {
  const [, written = '', value] = /^([^:]*):(.*)$/.exec(text) ?? [];
  const name = written.trim();
  // Commander's own error would repeat the argument, and any token in it.
  if (!isHeaderName(name)) throw new UserError(`Write each -H on one line, as 'Name: value'.`, 'usage');
  return [name, value!.trim()];
}
