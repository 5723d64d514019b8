import { headerValue, type Header } from '../protocol/wire';

/** For a card without caching headers (§8.6.2). It is short, because the agent may be under development. */
const DEFAULT_SECONDS = 10;

/** The seconds for which a reply that has just arrived may be used without asking again (RFC 9111, section 4.2). */
export function freshnessOf(headers: readonly Header[], now = Date.now()): number {
  const control = headerValue(headers, 'cache-control') ?? '';
  if (/no-cache|no-store/i.test(control)) return 0;
  const maxAge = /(?:^|[\s,])max-age="?(\d+)/i.exec(control)?.[1];
  const expires = headerValue(headers, 'expires');
  if (maxAge === undefined && expires === undefined) return DEFAULT_SECONDS;
  const sent = Date.parse(headerValue(headers, 'date') ?? '') || now;
  const lifetime = maxAge === undefined ? (Date.parse(expires!) - sent) / 1000 || 0 : Number(maxAge);
  return Math.max(0, lifetime - (Number(headerValue(headers, 'age')) || 0));
}

/** Such a card is shown as last seen, but it is neither revalidated nor used in place of an answer (RFC 9111, 5.2.2.5). */
export function forbidsReuse(served: { cacheControl?: string } | undefined): boolean {
  return /no-store/i.test(served?.cacheControl ?? '');
}
