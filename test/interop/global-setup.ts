import { installPeer, SDK_NAMES } from './install-peer';

/** Installs every peer at once, and fails with the reason for each one that cannot be installed. */
export async function setup(): Promise<void> {
  const results = await Promise.allSettled(SDK_NAMES.map(installPeer));
  const reasons = results.flatMap((result) => (result.status === 'rejected' ? [(result.reason as Error).message] : []));
  if (reasons.length > 0) throw new Error(reasons.join('\n\n'));
}
