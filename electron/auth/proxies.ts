import { BlockList, isIP } from 'node:net';
import { isLoopback } from '../../shared/auth/origins';
import type { ProxySetting } from '../../shared/auth/sign-in';
import { UserError } from '../../shared/user-error';
import { addressOf } from '../transports/route';

type Environment = Record<string, string | undefined>;

export function parseProxy(text: string): URL {
  const written = text.includes('://') ? text.trim() : `http://${text.trim()}`;
  if (!URL.canParse(written)) throw new UserError('The proxy is not a URL such as http://proxy.example:3128.', 'usage');
  const url = new URL(written);
  if (/^https?:$/.test(url.protocol)) return url;
  throw new UserError(
    `The proxy at ${url.host} speaks ${url.protocol.slice(0, -1)}. Only HTTP and HTTPS proxies are supported.`,
    'usage',
  );
}

function inSubnet(host: string, subnet: string, bits: number): boolean {
  const family = isIP(subnet) === 6 ? 'ipv6' : 'ipv4';
  if (!isIP(subnet) || isIP(host) !== isIP(subnet) || !(bits <= (family === 'ipv6' ? 128 : 32))) return false;
  const list = new BlockList();
  list.addSubnet(subnet, bits, family);
  return list.check(host, family);
}

/** Reads a NO_PROXY list as curl does: names with their subdomains, addresses, subnets, optional ports, or `*`. */
export function isBypassed(target: URL, list: string): boolean {
  const { host, port } = addressOf(target);
  return (list.toLowerCase().match(/[^\s,;]+/g) ?? []).some((entry) => {
    if (entry === '*') return true;
    const [subnet, bits] = entry.split('/');
    if (bits) return inSubnet(host, subnet!, Number(bits));
    const [, written = entry, onlyPort] = isIP(entry) ? [] : (/^\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? []);
    const name = written.replace(/^\*?\./, '');
    if (onlyPort && Number(onlyPort) !== port) return false;
    return host === name || host.endsWith(`.${name}`) || (name === 'localhost' && isLoopback(target.hostname));
  });
}

const variable = (env: Environment, name: string): string | undefined => env[name] || env[name.toUpperCase()];

function fromEnvironment(target: URL, binding: 'http' | 'grpc', env: Environment): string | undefined {
  // gRPC libraries take https_proxy for cleartext too, since every call is tunnelled.
  const names =
    binding === 'grpc' ? ['grpc_proxy', 'https_proxy', 'http_proxy'] : [`${target.protocol.slice(0, -1)}_proxy`];
  return names.map((name) => variable(env, name)).find(Boolean);
}

/** The first choice in an answer such as `PROXY host:3128; DIRECT`. */
function fromPac(answer: string): string | undefined {
  const [kind = 'DIRECT', host] = answer.split(';')[0]!.trim().split(/\s+/);
  return host && `${kind === 'PROXY' ? 'http' : kind.toLowerCase()}://${host}`;
}

/** The proxy for a target: by the setting, else by the environment, else by the system. */
export async function chooseProxy(
  target: URL,
  binding: 'http' | 'grpc',
  setting: ProxySetting,
  resolveProxy?: (url: string) => Promise<string>,
  env: Environment = process.env,
): Promise<URL | undefined> {
  if (setting.mode === 'none') return undefined;
  if (isBypassed(target, (setting.mode === 'manual' ? setting.bypass : undefined) ?? variable(env, 'no_proxy') ?? ''))
    return undefined;
  const local = isLoopback(target.hostname);
  let chosen = setting.mode === 'manual' ? setting.url : fromEnvironment(target, binding, env);
  if (!chosen && !local && resolveProxy) chosen = fromPac(await resolveProxy(target.href));
  if (!chosen || (local && /^socks/i.test(chosen))) return undefined;
  const proxy = parseProxy(chosen);
  // A proxy on another machine would reach its own loopback, not ours.
  return local && !isLoopback(proxy.hostname) ? undefined : proxy;
}
