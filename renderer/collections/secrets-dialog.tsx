import { useState, type ReactNode } from 'react';
import { secretEnvName } from '../../shared/collections/variables';
import { Field, Notice, showDialog, TextInput, usePull } from '../ui';
import { engine, scoped } from './collection-store';
import { FormDialog } from './form-dialog';

function SecretsDialog({ root, onClose }: { root: string; onClose(): void }): ReactNode {
  const where = scoped({ root, path: '' });
  const { data = [], error } = usePull(where, () => engine.variables(where));
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [added, setAdded] = useState({ name: '', value: '' });

  async function save(): Promise<void> {
    const all = added.name.trim() ? { ...typed, [added.name.trim()]: added.value } : typed;
    for (const [name, value] of Object.entries(all)) await engine.setSecret({ ...where, name, value });
  }
  return (
    <FormDialog
      title={`Secrets${where.environment ? ` for ${where.environment}` : ''}`}
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <p className="muted">The collection’s files hold only their names. Use one as {'{{name}}'}.</p>
      {error && <Notice tone="danger">{error}</Notice>}
      {data
        .filter(({ secret }) => secret)
        .map(({ name, set, source }) => (
          <Field key={name} label={name} hint={`In CI, set ${secretEnvName(name)}.`}>
            <TextInput
              type="password"
              placeholder={typed[name] === '' ? 'Will be removed' : set ? `Set, from ${source}` : 'No value yet'}
              value={typed[name] ?? ''}
              onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
            />
          </Field>
        ))}
      <div className="row">
        <Field label="New secret" className="grow">
          <TextInput
            mono
            placeholder="token"
            value={added.name}
            onChange={({ target }) => setAdded({ ...added, name: target.value })}
          />
        </Field>
        <Field label="Its value" className="grow">
          <TextInput
            type="password"
            value={added.value}
            onChange={({ target }) => setAdded({ ...added, value: target.value })}
          />
        </Field>
      </div>
    </FormDialog>
  );
}

export function showSecrets(root: string): Promise<void> {
  return showDialog((close) => <SecretsDialog root={root} onClose={close} />);
}
