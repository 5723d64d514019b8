import { create } from 'zustand';
import { messageOf } from '../../shared/user-error';
import { updateTab } from '../app/tab-store';
import { withConsent } from '../auth/consent';
import { host } from '../host/host';
import type { CheckTabData } from './open-check';

interface Attempt {
  /** Epoch milliseconds, while the check that began then is going on. */
  since?: number;
  error?: string;
  /** A secret, so it is held only here and never with the tab. */
  otherIdentity?: string;
}

/** By agent address. It outlives the tab's component, which is mounted only while the tab is active. */
export const useAttempts = create<Record<string, Attempt>>(() => ({}));

export function noteAttempt(address: string, changes: Attempt): void {
  useAttempts.setState((all) => ({ [address]: { ...all[address], ...changes } }));
}

export async function startCheck(tabId: string, { address, scope, prompts, patient }: CheckTabData): Promise<void> {
  const { since, otherIdentity } = useAttempts.getState()[address] ?? {};
  if (since) return;
  noteAttempt(address, { since: Date.now(), error: undefined });
  updateTab<CheckTabData>(tabId, { scope, editing: false });
  const request = { agent: address, scope, prompts, patient, otherIdentity: otherIdentity?.trim() || undefined };
  try {
    await withConsent(() => host.engine.conformance.run(request));
  } catch (error) {
    noteAttempt(address, { error: messageOf(error) });
  } finally {
    noteAttempt(address, { since: undefined });
  }
}
