import { typedUrl } from '../card/address';
import { httpUrl, isLoopbackHost, isWildcardHost } from '../hosts';

/** Whether a connection to this host stays on this machine. */
export function isLoopback(hostname: string): boolean {
  return isLoopbackHost(hostname) || isWildcardHost(hostname);
}

function covers(trusted: URL, target: URL): boolean {
  const sameHost =
    trusted.hostname === target.hostname || (isLoopback(trusted.hostname) && isLoopback(target.hostname));
  return sameHost && !(trusted.protocol === 'https:' && target.protocol === 'http:');
}

/** An origin as the user typed it, with or without its scheme. */
export function normalOrigin(text: string): string {
  return typedUrl(text).origin;
}

/**
 * Why the credentials of the agent at `address` may not go to `target` unasked, or undefined if they may. Ports are
 * not compared, since gRPC usually has its own. A card from a file belongs to this machine.
 */
export function consentReason(address: string, target: URL, allowed: readonly string[]): string | undefined {
  const home = httpUrl(address) ?? new URL('http://localhost');
  const trusted = [home, ...allowed.map((origin) => typedUrl(origin))];
  if (trusted.some((origin) => covers(origin, target))) return undefined;
  if (covers(target, home)) return `${target.origin} is not encrypted, unlike ${home.origin}`;
  return httpUrl(address)
    ? `${target.origin} is not the agent's own host, ${home.host}`
    : `${target.origin} is named only by the card`;
}
