import { useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from './button';
import { attempt } from './toast-store';

/** Spins while its work runs, and shows a failure as a toast. */
export function WorkButton({ run, ...rest }: ButtonProps & { run(): unknown }): ReactNode {
  const [busy, setBusy] = useState(false);
  const start = async (): Promise<void> => {
    if (busy) return;
    setBusy(true);
    await attempt(run);
    setBusy(false);
  };
  return <Button size="small" busy={busy} onClick={start} {...rest} />;
}
