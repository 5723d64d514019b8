import { useEffect, useState } from 'react';
import { host } from '../host/host';

const QUIET_MILLISECONDS = 1000;

/** Whether a size changed a moment ago, in a recording that goes on. Half a file is no fault while the rest arrives. */
export function useGrowing(recordingId: string, size: number): boolean {
  const [settled, setSettled] = useState(size);
  const [ended, setEnded] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(size), QUIET_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [size]);
  useEffect(
    () =>
      host.on('recordingChanged', ({ summary }) => summary.id === recordingId && setEnded(summary.status !== 'live')),
    [recordingId],
  );
  return settled !== size && !ended;
}
