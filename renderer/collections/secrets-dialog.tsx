import { useState, type ReactNode } from 'react';
import type { SecretSource, VariableView } from '../../shared/api/collections';
import { Field, FormDialog, Notice, Select, showDialog, TextInput, usePull } from '../ui';
import { engine, type scoped } from './collection-store';
import styles from './settings.module.css';

type Where = ReturnType<typeof scoped>;

const STORAGES = { keychain: 'In the keychain', memory: 'In memory, until exit' };

const BOXES = { value: 'Its value', variable: 'The variable’s name' };

interface RowProps {
  label: string;
  saved?: VariableView;
  typed?: SecretSource;
  /** What an emptied box means. */
  removal?: string;
  note?: string;
  storage?: keyof typeof STORAGES;
  onChange(source: SecretSource | undefined): void;
}

function SecretRow({ label, saved, typed, removal, note, storage, onChange }: RowProps): ReactNode {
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
        options={[
          { value: 'value', label: storage ? STORAGES[storage] : 'A value' },
          { value: 'variable', label: 'Environment variable' },
        ]}
        onChange={(to) => onChange(to === savedFrom ? undefined : { [to]: '' })}
      />
      {isUnset && <p className={styles.unset}>{variable} was not set when A2A Lens started.</p>}
      {note && <p className={styles.note}>{note}</p>}
    </div>
  );
}

/** Those of the collection that the environment replaces come last. Their values hold where it is not chosen. */
async function secretsAt(where: Where): Promise<(VariableView & { replaced?: boolean })[]> {
  const [here, general] = await Promise.all([
    engine.variables(where),
    engine.variables({ ...where, environment: undefined }),
  ]);
  const inUse = here.filter(({ secret }) => secret);
  const others = general.filter(({ name, secret }) => secret && !inUse.some((used) => used.name === name));
  return [...inUse, ...others.map((secret) => ({ ...secret, replaced: true }))];
}

function SecretsDialog({ where, onClose }: { where: Where; onClose(): void }): ReactNode {
  const { data: secrets = [], error } = usePull(where, () => secretsAt(where));
  const { data: storage } = usePull('storage', () => engine.secretStorage());
  const [typed, setTyped] = useState(new Map<string, SecretSource | undefined>());
  const [added, setAdded] = useState<{ name: string; source?: SecretSource }>({ name: '' });

  async function save(): Promise<void> {
    const edits = secrets.flatMap(({ name, variable, replaced }) => {
      const source = typed.get(name);
      // Choosing the other source and typing nothing removes nothing.
      const isEdit = source && (source.value || source.variable || 'variable' in source === (variable !== undefined));
      return isEdit ? [{ name, replaced, ...source }] : [];
    });
    if (added.name.trim()) edits.push({ name: added.name.trim(), replaced: false, ...added.source });
    for (const { name, value, variable, replaced } of edits) {
      const environment = replaced ? undefined : where.environment;
      await engine.setSecret({ ...where, environment, name, value, variable: variable?.trim() });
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
          storage={storage}
          note={
            saved.replaced
              ? `The collection’s. It is not used with ${where.environment}, which sets its own ${saved.name}.`
              : undefined
          }
          removal={where.environment && !saved.replaced ? 'Will be the collection’s, if it has one' : 'Will be removed'}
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
        <SecretRow
          label="Its value"
          storage={storage}
          typed={added.source}
          onChange={(source) => setAdded({ ...added, source })}
        />
      )}
    </FormDialog>
  );
}

export function showSecrets(where: Where): Promise<void> {
  return showDialog((close) => <SecretsDialog where={where} onClose={close} />);
}
