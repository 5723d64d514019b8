import { useEffect, useState } from 'react';
import { UserError } from '../../shared/user-error';
import { host } from '../host/host';

/** From 0 to 1, once the engine knows how much there is to do. */
export function useProgress(transferId: string | undefined): number | undefined {
  const [last, setLast] = useState<{ transferId: string; share: number }>();
  useEffect(
    () => host.on('transferProgressed', (progress) => progress.transferId === transferId && setLast(progress)),
    [transferId],
  );
  return last?.transferId === transferId ? last?.share : undefined;
}

export function cancel(transferId: string | undefined): void {
  if (transferId) void host.engine.traces.cancel({ transferId });
}

export function isCancelled(error: unknown): boolean {
  return error instanceof UserError && error.code === 'cancelled';
}
