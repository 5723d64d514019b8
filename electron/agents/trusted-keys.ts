import type { PublicKey, TrustedKey } from '../../shared/card/signature/signature-check';
import type { Core } from '../engine/core';

const KIND = 'trusted-key';

const nameOf = ({ thumbprint, agent = '' }: Omit<TrustedKey, 'key'>): string => `${thumbprint} ${agent}`;

export async function listTrustedKeys(core: Core): Promise<TrustedKey[]> {
  return (await core.recorder.listDocuments(KIND)).map(
    ({ text }) => (JSON.parse(text) as { trusted: TrustedKey }).trusted,
  );
}

export async function trustKeys(core: Core, keys: PublicKey[], agent?: string): Promise<void> {
  const { calculateJwkThumbprint } = await import('jose');
  for (const key of keys) {
    const trusted = { key, agent, thumbprint: await calculateJwkThumbprint(key) };
    await core.recorder.putDocument(KIND, nameOf(trusted), JSON.stringify({ format: 1, trusted }));
  }
  core.emit('agentsChanged', undefined);
}

export async function distrustKey(core: Core, key: Omit<TrustedKey, 'key'>): Promise<void> {
  await core.recorder.deleteDocument(KIND, nameOf(key));
  core.emit('agentsChanged', undefined);
}
