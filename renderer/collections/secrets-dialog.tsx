import { useState, type ReactNode } from 'react';
import type { SecretSource, VariableView } from '../../shared/api/collections';
import { Field, Notice, Select, showDialog, TextInput, usePull } from '../ui';
import { engine, type scoped } from './collection-store';
import { FormDialog } from './form-dialog';
import styles from './settings.module.css';

type Where = ReturnType<typeof scoped>;

const SOURCES = [
  { value: 'value', label: 'In the keychain' },
  { value: 'variable', label: 'Environment variable' },
] as const;

interface RowProps {
  label: string;
  saved?: VariableView;
  typed?: SecretSource;
  onChange(source: SecretSource): void;
}

function SecretRow({ label, saved, typed, onChange }: RowProps): ReactNode {
  const { value, variable } = typed ?? { variable: saved?.variable };
  const from = variable === undefined ? 'value' : 'variable';
  const state = saved?.set ? (typed ? 'Will be removed' : 'Set') : 'No value yet';
  const isUnset = !typed && variable && !saved!.set;
  return (
    <div className={styles.secret}>
      <Field label={label} error={isUnset ? 'It was not set when A2A Lens started.' : undefined}>
        <TextInput
          mono={from === 'variable'}
          type={from === 'value' ? 'password' : 'text'}
          placeholder={from === 'value' ? state : 'The variable’s name'}
          value={variable ?? value ?? ''}
          onChange={({ target }) => onChange({ [from]: target.value })}
        />
      </Field>
      <Select label={`Source of ${label}`} value={from} options={SOURCES} onChange={(to) => onChange({ [to]: '' })} />
    </div>
  );
}

function SecretsDialog({ where, onClose }: { where: Where; onClose(): void }): ReactNode {
  const { data = [], error } = usePull(where, () => engine.variables(where));
  const [typed, setTyped] = useState(new Map<string, SecretSource>());
  const [added, setAdded] = useState<{ name: string; source?: SecretSource }>({ name: '' });

  async function save(): Promise<void> {
    const all = added.name.trim() ? new Map(typed).set(added.name.trim(), added.source ?? {}) : typed;
    for (const [name, { value, variable }] of all)
      await engine.setSecret({ ...where, name, value, variable: variable?.trim() });
  }
  return (
    <FormDialog
      title={`Secrets${where.environment ? ` for ${where.environment}` : ''}`}
      action="Save"
      width={520}
      onSubmit={save}
      onClose={onClose}
    >
      <p className="muted">
        The collection’s files hold only their names. Use one as {'{{name}}'}. In CI, give it with{' '}
        <code>--secret-env name=VAR</code>.
      </p>
      {error && <Notice tone="danger">{error}</Notice>}
      {data
        .filter(({ secret }) => secret)
        .map((saved) => (
          <SecretRow
            key={saved.name}
            label={saved.name}
            saved={saved}
            typed={typed.get(saved.name)}
            onChange={(source) => setTyped(new Map(typed).set(saved.name, source))}
          />
        ))}
      <Field label="New secret">
        <TextInput
          mono
          placeholder="Its name"
          value={added.name}
          onChange={({ target }) => setAdded({ ...added, name: target.value })}
        />
      </Field>
      {added.name.trim() && (
        <SecretRow label="Its value" typed={added.source} onChange={(source) => setAdded({ ...added, source })} />
      )}
    </FormDialog>
  );
}

export function showSecrets(where: Where): Promise<void> {
  return showDialog((close) => <SecretsDialog where={where} onClose={close} />);
}
