import { excerpt } from '../format';
import { httpUrl, isPrivateHost } from '../hosts';
import { UserError } from '../user-error';

export const CARD_PATH = '/.well-known/agent-card.json';
export const LEGACY_CARD_PATH = '/.well-known/agent.json';
/** Starts the address of a card that was pasted as JSON. */
export const PASTED = 'pasted:';

export type Address = { kind: 'url'; url: string } | { kind: 'file'; path: string } | { kind: 'json'; text: string };

const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
const PATH_START = /^(file:|[a-z]:[\\/]|[\\/]|~[\\/]|\.\.?[\\/])/i;
const HOST_THEN_PATH = /^(localhost|[^/\\]*[.:][^/\\]*)\//i;

/** Tells what the user typed for an agent, and puts a URL in normal form. */
export function parseAddress(input: string): Address {
  const trimmed = input.replace(/^[\s\u200b]+/, '').trimEnd();
  if (/^(\{|\[\s*["{\]])/.test(trimmed)) return { kind: 'json', text: trimmed };
  const text = trimmed.replace(/^["'<](.*)["'>]$/, '$1').replaceAll('\u200b', '');
  if (text === '') throw new UserError('Give the agent’s URL, such as localhost:9999, or a card file.', 'usage');
  const namesFile = /\.json$/i.test(text) && !SCHEME.test(text) && !HOST_THEN_PATH.test(text);
  if (PATH_START.test(text) || namesFile) return { kind: 'file', path: text };

  const url = typedCallUrl(text);
  const path = url.pathname.replace(/\/{2,}/g, '/').replace(/\/$/, '');
  const base = path.endsWith(CARD_PATH) ? path.slice(0, -CARD_PATH.length) : path;
  return { kind: 'url', url: url.origin + base + url.search };
}

/** A URL as people type it. Without a scheme, only a host on a private network is reached in the clear. */
export function typedUrl(input: string): URL {
  const text = input
    .trim()
    .replace(/^grpc(s?):\/\//i, 'http$1://')
    .replace(/^(dns:\/\/\/)/i, '')
    .replace(/^:?(\d{2,5})(?=\/|$)/, 'localhost:$1');
  const hasScheme = SCHEME.test(text) || /^https?:\//i.test(text);
  const url = httpUrl(hasScheme ? text : `http://${text}`);
  if (!url) throw new UserError(`“${excerpt(input.replace(/\/\/[^/]*@/, '//'), 80)}” ${whyNoUrl(text)}`, 'usage');
  if (hasScheme || (isPrivateHost(url.hostname) && url.port !== '443')) return url;
  return /^[^/]*:80(\/|$)/.test(text) ? url : new URL(`https://${text}`);
}

/** The same, for a URL that requests will go to. They would silently leave out its user name and password. */
export function typedCallUrl(input: string): URL {
  const url = typedUrl(input);
  if (!url.username && !url.password) return url;
  throw new UserError('The URL holds a user name or password. Leave it out, and sign in with Basic instead.', 'usage');
}

function whyNoUrl(text: string): string {
  if (SCHEME.test(text) && !/^https?:/i.test(text)) return 'is not an http or https URL.';
  const host = text.replace(SCHEME, '').split('/', 1)[0]!;
  if (/\s/.test(host)) return 'has a space in its host name.';
  if (!host.includes('[') && host.split(':').length > 2) return 'needs brackets around an IPv6 host, as in [::1]:9999.';
  if (/:[^\]]+$/.test(host)) return 'has a port that is not a number up to 65535.';
  return 'is not a URL. Write it like localhost:9999 or https://agent.example.com.';
}

/** Where to look for the card of a URL address, in order (§8.2). */
export function cardCandidates(address: string): { url: string; role: 'well-known' | 'direct' | 'origin' }[] {
  const { origin, pathname, search } = new URL(address);
  const direct = { url: address, role: 'direct' as const };
  if (/\.json$/i.test(pathname)) return [direct];
  const prefix = pathname.replace(/\/$/, '');
  const paths = [CARD_PATH, LEGACY_CARD_PATH];
  return [
    ...paths.map((path) => ({ url: origin + prefix + path + search, role: 'well-known' as const })),
    direct,
    ...(prefix ? paths.map((path) => ({ url: origin + path + search, role: 'origin' as const })) : []),
  ];
}

/** The base URL of the agent whose card lies at `cardUrl`. */
export function baseOf(cardUrl: string): string {
  const { origin, pathname } = new URL(cardUrl);
  const at = pathname.indexOf('/.well-known/');
  return origin + (at > 0 ? pathname.slice(0, at) : '/');
}
