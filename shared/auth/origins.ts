export function isLoopback(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1?\]|0\.0\.0\.0)\.?$/i.test(hostname);
}

function webUrlOf(address: string): URL | undefined {
  return /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

function covers(trusted: URL, target: URL): boolean {
  const sameHost =
    trusted.hostname === target.hostname || (isLoopback(trusted.hostname) && isLoopback(target.hostname));
  return sameHost && !(trusted.protocol === 'https:' && target.protocol === 'http:');
}

/** An origin as the user typed it, with or without its scheme. */
export function normalOrigin(text: string): string | undefined {
  const typed = text.trim();
  return webUrlOf(typed.includes('://') ? typed : `https://${typed}`)?.origin;
}

/**
 * Why the credentials of the agent at `address` may not go to `target` unasked, or undefined if they may. Ports are
 * not compared, since gRPC usually has its own. A card from a file belongs to this machine.
 */
export function consentReason(address: string, target: URL, allowed: readonly string[]): string | undefined {
  const home = webUrlOf(address) ?? new URL('http://localhost');
  const trusted = [home, ...allowed.flatMap((origin) => webUrlOf(normalOrigin(origin) ?? '') ?? [])];
  if (trusted.some((origin) => covers(origin, target))) return undefined;
  if (covers(target, home)) return `${target.origin} is not encrypted, unlike ${home.origin}`;
  return webUrlOf(address)
    ? `${target.origin} is not the agent's own host, ${home.host}`
    : `${target.origin} is named only by the card`;
}
