import { useEffect, useState } from 'react';

const QUIET_MILLISECONDS = 1000;

/** Whether a size changed a moment ago. Half a file is no fault while the rest is arriving. */
export function useGrowing(size: number): boolean {
  const [settled, setSettled] = useState(size);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(size), QUIET_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [size]);
  return settled !== size;
}
