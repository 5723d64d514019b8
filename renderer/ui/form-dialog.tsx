import { useId, type FormEvent, type ReactNode } from 'react';
import { Button } from './button';
import { Dialog } from './dialog';
import { useAction } from './use-action';

interface FormDialogProps {
  title: string;
  action: string;
  width?: number;
  /** While it is, nothing is submitted. The field at fault says why. */
  invalid?: boolean;
  /** A rejection is shown, and the dialog stays open. */
  onSubmit(): unknown;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({ action, invalid, onSubmit, children, ...frame }: FormDialogProps): ReactNode {
  const id = useId();
  const { run, busy, failure } = useAction();
  function submit(event: FormEvent): void {
    event.preventDefault();
    if (busy || invalid) return;
    run(async () => {
      await onSubmit();
      frame.onClose();
    });
  }
  const footer = (
    <>
      <Button onClick={frame.onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" busy={busy}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...frame} footer={footer}>
      <form id={id} className="stack" onSubmit={submit}>
        {children}
        {failure}
      </form>
    </Dialog>
  );
}
