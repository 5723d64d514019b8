import { useId, useState, type FormEvent, type ReactNode } from 'react';
import { messageOf } from '../../shared/user-error';
import { Button, Dialog, Field, Notice, showDialog, TextInput } from '../ui';

interface FormDialogProps {
  title: string;
  action: string;
  width?: number;
  /** A rejection is shown, and the dialog stays open. */
  onSubmit(): unknown;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({ action, onSubmit, children, ...frame }: FormDialogProps): ReactNode {
  const id = useId();
  const [{ busy, problem }, setState] = useState<{ busy?: boolean; problem?: string }>({});
  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setState({ busy: true });
    try {
      await onSubmit();
      frame.onClose();
    } catch (error) {
      setState({ problem: messageOf(error) });
    }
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
        {problem && <Notice tone="danger">{problem}</Notice>}
      </form>
    </Dialog>
  );
}

export function NameField({ value, onChange }: { value: string; onChange(name: string): void }): ReactNode {
  return (
    <Field label="Name">
      <TextInput
        required
        pattern=".*\S.*"
        maxLength={200}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}

interface NameQuestion {
  title: string;
  action: string;
  name?: string;
  use(name: string): unknown;
}

function NameDialog({ name: first = '', use, ...frame }: NameQuestion & { onClose(): void }): ReactNode {
  const [name, setName] = useState(first);
  return (
    <FormDialog {...frame} onSubmit={() => use(name.trim())}>
      <NameField value={name} onChange={setName} />
    </FormDialog>
  );
}

export function askName(question: NameQuestion): Promise<void> {
  return showDialog((close) => <NameDialog {...question} onClose={close} />);
}
