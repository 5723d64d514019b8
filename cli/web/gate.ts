import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

// Any port, so that a forwarded one works. Other names are refused, as DNS rebinding would bring them.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const newToken = (): string => randomBytes(24).toString('base64url');

/** Whether a request was made to a loopback name, and by no other site's page. */
export function isLocal({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`);
}

/**
 * What follows `/TOKEN` in a request's address, or undefined without that token. It is not kept in a cookie, which
 * the browser would also send to every other port of this machine.
 */
export function afterToken({ url = '' }: IncomingMessage, token: string): string | undefined {
  const expected = Buffer.from(`/${token}`);
  const given = Buffer.from(url.slice(0, expected.length));
  return given.length === expected.length && timingSafeEqual(given, expected) ? url.slice(expected.length) : undefined;
}
