import { NO_BYTES } from '../../shared/bytes';
import { decodeDocument, MAX_DOCUMENT_BYTES, parseDocument } from '../../shared/card/parse-document';
import { readKeys, whyNoKeys } from '../../shared/card/signature/read-keys';
import type { PublicKey } from '../../shared/card/signature/signature-check';
import { excerpt } from '../../shared/format';
import { httpUrl, isLoopbackHost } from '../../shared/hosts';
import type { Json, JsonObject } from '../../shared/json/json';
import { pemBlocks } from '../../shared/pem';
import { messageOf, UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { timeLimit } from '../system/time-limit';
import { fetchRecorded, type Fetched } from '../transports/fetch-recorded';
import type { HeldCard } from './card-store';

/** Loopback names count as one host. */
export function isCardOrigin({ served }: HeldCard, target: URL): boolean {
  if (!served) return false;
  const card = new URL(served.url);
  if (isLoopbackHost(card.hostname) && isLoopbackHost(target.hostname)) card.hostname = target.hostname;
  return card.origin === target.origin;
}

/** Fetches something that a card names. It carries no credentials, and unless `asked` it stays on its origin. */
export async function fetchNamed(
  core: Core,
  address: string,
  url: URL,
  asked: boolean,
  signal?: AbortSignal,
): Promise<Fetched> {
  const reply = await fetchRecorded(core.agents.record(address), {
    source: 'download',
    request: { method: 'GET', url: url.href, headers: [], body: NO_BYTES },
    connection: await core.access.connectionFor(address),
    signal: signal ?? timeLimit(10),
    limit: MAX_DOCUMENT_BYTES,
    redirects: asked ? undefined : 'same-origin',
  });
  if (reply.status !== 200) throw new UserError(`${excerpt(url.href, 100)} answered with status ${reply.status}.`);
  return reply;
}

/** The keys in a JWKS, one JWK, or PEM keys or a certificate. */
export async function parseKeys(text: string, what: string): Promise<PublicKey[]> {
  const isPem = !/^\s*[{[]/.test(text) && text.includes('-----BEGIN');
  const json = isPem ? await pemAsJwks(text, what) : parseDocument(text, what, 'usage');
  const keys = readKeys(json);
  if (keys.length > 0) return keys;
  throw new UserError(`${what} holds no RSA, EC or OKP public key: ${whyNoKeys(json)}.`, 'usage');
}

async function pemAsJwks(text: string, what: string): Promise<Json> {
  const { createPublicKey } = await import('node:crypto');
  // Later certificates are the first one's issuers, whose keys must not be trusted to sign cards.
  const blocks = [...pemBlocks(text, '[A-Z ]*KEY'), ...pemBlocks(text, 'CERTIFICATE').slice(0, 1)];
  if (blocks.length === 0)
    throw new UserError(`${what} has no whole PEM key or certificate, from BEGIN to END.`, 'usage');
  return blocks.map((block) => {
    try {
      return createPublicKey(block).export({ format: 'jwk' }) as JsonObject;
    } catch {
      const fault = /ENCRYPTED/.test(block)
        ? 'is an encrypted private key'
        : 'is damaged, or is no RSA, EC or Ed25519 key';
      throw new UserError(`${what} cannot be used: a PEM block in it ${fault}. Give the public key.`, 'usage');
    }
  });
}

export interface KeyOptions {
  /** Trusted for this check only. */
  keys?: PublicKey[];
  /** Fetches keys from any origin. */
  anyOrigin?: boolean;
  signal?: AbortSignal;
}

/** A key set as it was fetched, or why it could not be. */
export type KeySet = { jku: string } & ({ keys: PublicKey[] } | { problem: string });

export async function fetchKeySet(
  core: Core,
  address: string,
  jku: string,
  asked: boolean,
  signal?: AbortSignal,
): Promise<KeySet> {
  try {
    const url = httpUrl(jku);
    if (!url) throw new UserError(`“${excerpt(jku, 100)}” is not an http or https URL.`);
    const what = `The reply from ${excerpt(jku, 100)}`;
    const { body } = await fetchNamed(core, address, url, asked, signal);
    return { jku, keys: await parseKeys(decodeDocument(body, what), what) };
  } catch (error) {
    return { jku, problem: `The keys could not be fetched. ${messageOf(error)}` };
  }
}

/** Fetches those key sets that may be fetched into `held.keySets`. Returns whether there was any. */
export async function addKeySets(core: Core, held: HeldCard, jkus: string[], options: KeyOptions): Promise<boolean> {
  const { anyOrigin = false, signal } = options;
  const allowed = jkus.filter((jku) => {
    const url = httpUrl(jku);
    return !url || anyOrigin || isCardOrigin(held, url);
  });
  if (allowed.length === 0) return false;
  const sets = await Promise.all(allowed.map((jku) => fetchKeySet(core, held.address, jku, anyOrigin, signal)));
  held.keySets = [...(held.keySets ?? []), ...sets];
  return true;
}
