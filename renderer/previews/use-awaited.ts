import { useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from '../../shared/user-error';

/** The outcome of work on an input. The last outcome stays until the work on a newer input ends. */
export function useAwaited<Input, Value>(
  input: Input | undefined,
  work: (input: Input, signal: AbortSignal) => Promise<Value>,
): { value?: Value; error?: string } {
  const [outcome, setOutcome] = useState<{ value?: Value; error?: string }>({});
  const run = useEffectEvent(work);
  useEffect(() => {
    if (input === undefined) return;
    const stop = new AbortController();
    run(input, stop.signal).then(
      (value) => stop.signal.aborted || setOutcome({ value }),
      (error: unknown) => stop.signal.aborted || setOutcome({ error: messageOf(error) }),
    );
    return () => stop.abort();
  }, [input]);
  return outcome;
}
