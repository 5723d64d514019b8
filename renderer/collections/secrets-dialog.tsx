import { useState, type ReactNode } from 'react';
import type { SecretSource, VariableView } from '../../shared/api/collections';
import { Field, FormDialog, Notice, Select, showDialog, TextInput, usePull } from '../ui';
import { engine, type scoped } from './collection-store';
import styles from './settings.module.css';

type Where = ReturnType<typeof scoped>;

const SOURCES = [
  { value: 'value', label: 'In the keychain' },
  { value: 'variable', label: 'Environment variable' },
] as const;

const BOXES = { value: 'Its value', variable: 'The variable’s name' };

interface RowProps {
  label: string;
  saved?: VariableView;
  typed?: SecretSource;
  /** What an emptied box means. */
  removal?: string;
  onChange(source: SecretSource | undefined): void;
}

function SecretRow({ label, saved, typed, removal, onChange }: RowProps): ReactNode {
  const { value, variable } = typed ?? { variable: saved?.variable };
  const from = variable === undefined ? 'value' : 'variable';
  const state = saved?.set ? (typed ? removal : 'Set') : 'No value yet';
  const savedFrom = saved?.variable === undefined ? 'value' : 'variable';
  const isUnset = !typed && variable && !saved!.set;
  return (
    <div className={styles.secret}>
      <Field label={label}>
        <TextInput
          mono={from === 'variable'}
          type={from === 'value' ? 'password' : 'text'}
          placeholder={from === savedFrom && (from === 'value' || saved?.set) ? state : BOXES[from]}
          value={variable ?? value ?? ''}
          onChange={({ target }) => onChange({ [from]: target.value })}
        />
      </Field>
      <Select
        label={`Source of ${label}`}
        value={from}
        options={SOURCES}
        onChange={(to) => onChange(to === savedFrom ? undefined : { [to]: '' })}
      />
      {isUnset && <p className={styles.unset}>{variable} was not set when A2A Lens started.</p>}
    </div>
  );
}

function SecretsDialog({ where, onClose }: { where: Where; onClose(): void }): ReactNode {
  const { data = [], error } = usePull(where, () => engine.variables(where));
  const [typed, setTyped] = useState(new Map<string, SecretSource | undefined>());
  const [added, setAdded] = useState<{ name: string; source?: SecretSource }>({ name: '' });
  const secrets = data.filter(({ secret }) => secret);

  async function save(): Promise<void> {
    const edits = secrets.flatMap(({ name, variable }) => {
      const source = typed.get(name);
      // Choosing the other source and typing nothing removes nothing.
      const isEdit = source && (source.value || source.variable || 'variable' in source === (variable !== undefined));
      return isEdit ? [{ name, ...source }] : [];
    });
    if (added.name.trim()) edits.push({ name: added.name.trim(), ...added.source });
    for (const { name, value, variable } of edits) {
      await engine.setSecret({ ...where, name, value, variable: variable?.trim() });
    }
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
      {secrets.map((saved) => (
        <SecretRow
          key={saved.name}
          label={saved.name}
          saved={saved}
          removal={where.environment ? 'Will be the collection’s, if it has one' : 'Will be removed'}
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
