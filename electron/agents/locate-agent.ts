import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseAddress, PASTED } from '../../shared/card/address';
import { urlFields } from '../../shared/masking/credential-fields';

/** Where a card comes from, and the address that identifies its agent. */
export type Location = { address: string } & (
  { kind: 'url'; url: string } | { kind: 'file' } | { kind: 'pasted'; text?: string }
);

export function locateAgent(input: string): Location {
  const typed = input.trim();
  if (typed.startsWith(PASTED)) return { kind: 'pasted', address: typed };
  if (/^[^{[]/.test(typed) && !typed.includes('://') && isFile(typed)) return { kind: 'file', address: resolve(typed) };
  const parsed = parseAddress(input);
  switch (parsed.kind) {
    case 'url':
      return { kind: 'url', url: parsed.url, address: withoutCredentials(parsed.url) };
    case 'file':
      return { kind: 'file', address: absolutePath(parsed.path) };
    case 'json': {
      const hash = createHash('sha256').update(parsed.text).digest('hex');
      return { kind: 'pasted', text: parsed.text, address: PASTED + hash.slice(0, 12) };
    }
  }
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function absolutePath(path: string): string {
  if (/^file:/i.test(path)) return fileURLToPath(path);
  return path.startsWith('~') ? join(homedir(), path.slice(1)) : resolve(path);
}

/** An address is stored and shown everywhere, so a key in its query is no part of it. */
export function withoutCredentials(url: string): string {
  const [base, query] = url.split(/\?(.*)/);
  const kept = (query ?? '').split('&').filter((pair) => pair && urlFields(`?${pair}`).length === 0);
  return kept.length > 0 ? `${base}?${kept.join('&')}` : base!;
}
