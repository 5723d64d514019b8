// Each function takes `URL.hostname`, which is lower case, has IPv4 in dotted form and IPv6 in brackets.

export function isLoopbackHost(hostname: string): boolean {
  return /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname);
}

/** An address to listen on, which names no machine. */
export function isWildcardHost(hostname: string): boolean {
  return hostname === '0.0.0.0' || hostname === '[::]';
}

const PRIVATE_IP = /^((10\.\d+|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+|\[f[cde][\da-f]{2}:.*\])$/;
const PRIVATE_NAME = /^[^.[]+$|\.(local|internal|lan|svc)$/;

/** A host that means nothing on the public internet. */
export function isPrivateHost(hostname: string): boolean {
  return (
    isLoopbackHost(hostname) || isWildcardHost(hostname) || PRIVATE_IP.test(hostname) || PRIVATE_NAME.test(hostname)
  );
}

export function httpUrl(text: string | undefined, base?: string): URL | undefined {
  const url = text === undefined ? null : URL.parse(text, base);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}
