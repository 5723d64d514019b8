import type { TransportFailure } from '../recording/frame';

type Failure = Pick<TransportFailure, 'name' | 'message'> | undefined;

/** No connection was made at all. A call's own time limit says nothing about that. */
export function isUnreachable(failure: Failure): boolean {
  if (failure?.name === 'TimeoutError') return failure.message.includes('did not accept the connection');
  return ['ConnectionRefusedError', 'DnsError', 'UnreachableError'].includes(failure?.name ?? '');
}

export function isCleartextPort(failure: Failure): boolean {
  return failure?.name === 'TlsError' && /does not speak TLS|before secure TLS connection/.test(failure.message);
}

/** Whether the text of a refusal is what nginx, Apache or Go say to cleartext on a TLS port. */
export function mayWantTls(text: string): boolean {
  return /HTTP (?:request (?:was sent )?)?to (?:an? )?(?:HTTPS|SSL)|requires? (?:TLS|HTTPS)/i.test(text);
}

/** The same address with TLS switched on or off. A port that was implied by the scheme follows it. */
export function withOtherScheme({ protocol, host, pathname, search }: URL): string {
  return `${protocol === 'https:' ? 'http:' : 'https:'}//${host}${pathname}${search}`;
}
