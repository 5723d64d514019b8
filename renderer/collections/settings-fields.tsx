import { KeyRound } from 'lucide-react';
import { use, type ReactNode } from 'react';
import type { AuthConfig } from '../../shared/auth/auth-config';
import type { FileKind } from '../../shared/collections/file-schemas';
import { timeoutProblem, variablesProblem, type SettingsForm } from '../../shared/collections/settings-form';
import { BINDING_LABELS, BINDINGS, VERSIONS } from '../../shared/protocol/wire';
import { AUTH_LABELS, BLANK_AUTH, ClientFields, FixedFields, PlainField } from '../auth/fields';
import { HeaderRows } from '../composer/fields/header-rows';
import { FieldGroup } from '../composer/fields/params-form';
import { attempt, Button, Field, Notice, Select, usePull } from '../ui';
import { engine } from './collection-store';
import { showSecrets } from './secrets-dialog';
import styles from './settings.module.css';
import { VariableScope } from './use-variables';
import { VariableRows } from './variable-rows';

interface SettingsProps {
  kind: FileKind;
  form: SettingsForm;
  onChange(change: Partial<SettingsForm>): void;
  /** Given while there is an unsaved edit, which the name of a new secret would clash with. */
  saveFirst?(): Promise<void>;
}

const AUTH_TYPES = Object.values(BLANK_AUTH).map(({ type }) => ({ value: type, label: AUTH_LABELS[type] }));

/** The form of a collection, a folder or an environment. */
export function SettingsFields(props: SettingsProps): ReactNode {
  const { kind, form, onChange } = props;
  const problem = variablesProblem(form.variables);
  return (
    <div className="scroll">
      <div className={styles.form}>
        {kind !== 'environment' && (
          <>
            <AgentFields {...props} />
            <FieldGroup title="Headers">
              <HeaderRows headers={form.headers} onChange={(headers) => onChange({ headers })} />
            </FieldGroup>
            <AuthFields {...props} />
          </>
        )}
        <FieldGroup title="Variables">
          <VariableRows rows={form.variables} onChange={(variables) => onChange({ variables })} />
          {problem && <Notice tone="warning">{problem}</Notice>}
          <p className={styles.note}>
            Use one as {'{{name}}'}. A value that is JSON keeps its type.
            {kind === 'environment' && ' A variable named “agent” replaces the collection’s agent.'}
          </p>
        </FieldGroup>
        {kind !== 'folder' && <SecretNames {...props} />}
      </div>
    </div>
  );
}

function AgentFields({ kind, form, onChange }: SettingsProps): ReactNode {
  const unset = { value: '' as const, label: kind === 'folder' ? 'Inherited' : 'From the card' };
  return (
    <FieldGroup title="Agent">
      <div className={styles.columns}>
        <PlainField
          label="Agent or card"
          placeholder={kind === 'folder' ? unset.label : 'A base URL, card URL or card file'}
          value={form.agent}
          onChange={(agent) => onChange({ agent })}
        />
        <PlainField
          label="Endpoint URL"
          placeholder={unset.label}
          value={form.url}
          onChange={(url) => onChange({ url })}
        />
      </div>
      <div className={styles.columns}>
        <Field label="Binding">
          <Select
            value={form.binding ?? ''}
            options={[unset, ...BINDINGS.map((value) => ({ value, label: BINDING_LABELS[value] }))]}
            onChange={(binding) => onChange({ binding: binding || undefined })}
          />
        </Field>
        <Field label="Version">
          <Select
            value={form.protocol ?? ''}
            options={[unset, ...VERSIONS.map((value) => ({ value, label: value }))]}
            onChange={(protocol) => onChange({ protocol: protocol || undefined })}
          />
        </Field>
        <PlainField
          label="Timeout in seconds"
          placeholder={kind === 'folder' ? unset.label : '120 in a run'}
          value={form.timeout}
          error={timeoutProblem(form.timeout)}
          onChange={(timeout) => onChange({ timeout })}
        />
      </div>
    </FieldGroup>
  );
}

function AuthFields({ kind, form: { auth }, onChange }: SettingsProps): ReactNode {
  const unset = { value: '' as const, label: kind === 'folder' ? 'What this folder inherits' : 'The agent’s sign-in' };
  const set = (changed: AuthConfig | undefined): void => onChange({ auth: changed });
  return (
    <FieldGroup title="Auth">
      <Field label="Requests use">
        <Select
          value={auth?.type ?? ''}
          options={[unset, ...AUTH_TYPES]}
          onChange={(type) => set(type ? BLANK_AUTH[type] : undefined)}
        />
      </Field>
      {auth?.type === 'clientCredentials' ? (
        <ClientFields value={auth} onChange={set} />
      ) : (
        auth && auth.type !== 'none' && <FixedFields value={auth} onChange={set} />
      )}
    </FieldGroup>
  );
}

function SecretNames({ kind, saveFirst }: SettingsProps): ReactNode {
  const scope = use(VariableScope)!;
  const where = kind === 'environment' ? scope : { ...scope, environment: undefined };
  const { data = [] } = usePull(where, () => engine.variables(where), { on: { collectionChanged: true } });
  const names = data.filter(({ secret }) => secret).map(({ name, set }) => (set ? name : `${name} (no value)`));
  async function open(): Promise<void> {
    await saveFirst?.();
    await showSecrets(where);
  }
  return (
    <FieldGroup title="Secrets">
      <div className="row">
        <Button size="small" icon={KeyRound} onClick={() => attempt(open)}>
          {saveFirst ? 'Save and edit secrets…' : 'Secrets…'}
        </Button>
        <span className={styles.note}>
          {names.join(', ') || 'A credential that you type above becomes one when you save.'}
        </span>
      </div>
    </FieldGroup>
  );
}
