import type { FixedCredential } from '../../shared/api/auth';
import { secretsOf } from '../../shared/auth/credential';
import { host } from '../host/host';

const byAgent = new Map<string, Map<string, FixedCredential>>();

/** The credentials that were typed for an agent but not saved yet, by id. They outlast the form, in memory. */
export function typedCredentials(address: string): Map<string, FixedCredential> {
  return byAgent.getOrInsert(address, new Map());
}

/** Whoever types a key and then sends means the key to be used, with or without pressing Save. */
export async function saveTyped(address: string): Promise<void> {
  const typed = typedCredentials(address);
  for (const [id, credential] of typed) {
    if (secretsOf(credential)[0]) await host.engine.auth.save({ address, id, credential });
    typed.delete(id);
  }
}
