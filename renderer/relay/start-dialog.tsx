import { useId, useState, type FormEvent, type ReactNode } from 'react';
import { messageOf } from '../../shared/user-error';
import { Button, Dialog, Field, Notice, TextInput } from '../ui';

interface StartDialogProps {
  title: string;
  action: string;
  /** Fields above the port. */
  children?: ReactNode;
  start(port: number | undefined): Promise<void>;
  onClose(): void;
}

/** Asks on which port to serve, and stays open with the reason when that fails. */
export function StartDialog({ title, action, children, start, onClose }: StartDialogProps): ReactNode {
  const form = useId();
  const [port, setPort] = useState('');
  const [{ busy, error }, setProgress] = useState<{ busy?: boolean; error?: string }>({});
  const valid = /^\d*$/.test(port.trim()) && Number(port) <= 65535;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (!valid || busy) return;
    setProgress({ busy: true });
    start(Number(port) || undefined).then(onClose, (failure: unknown) => setProgress({ error: messageOf(failure) }));
  };
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={form} busy={busy}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} footer={footer} onClose={onClose}>
      <form id={form} className="stack" onSubmit={submit}>
        {children}
        <Field
          label="Port"
          hint="On this machine only. It serves the card and every binding."
          error={valid ? undefined : 'Give a number up to 65535.'}
        >
          <TextInput
            mono
            inputMode="numeric"
            placeholder="Any free port"
            value={port}
            onChange={({ target }) => setPort(target.value)}
          />
        </Field>
        {error && <Notice tone="danger">{error}</Notice>}
      </form>
    </Dialog>
  );
}
