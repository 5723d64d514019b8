import { useState, type ReactNode } from 'react';
import { Field, FormDialog, showDialog, TextInput } from '../ui';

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
