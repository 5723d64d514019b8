import { lookup as askSystem } from 'node:dns';
import type { LookupFunction } from 'node:net';

/** Both belong to localhost (RFC 6761, section 6.3), although many a hosts file lists only one. */
export const LOOPBACK_ADDRESSES = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

export function isLocalhost(hostname: string): boolean {
  return /(^|\.)localhost$/.test(hostname);
}

/** For a connection with `autoSelectFamily`, which asks for all addresses. */
export const lookup: LookupFunction = (hostname, options, done) =>
  isLocalhost(hostname) ? process.nextTick(done, null, LOOPBACK_ADDRESSES) : askSystem(hostname, options, done);
