import type { ReactNode } from 'react';
import type { AuthConfig } from '../../shared/auth/auth-config';
import type { Composer } from '../composer/composer-extensions';
import { Field, Select } from '../ui';
import styles from './auth.module.css';
import { FixedFields, PlainField, SecretField } from './fields';
import { SignInForm } from './sign-in-form';

const CHOICES: { value: AuthConfig['type'] | 'agent'; label: string; blank?: AuthConfig }[] = [
  { value: 'agent', label: 'The agent’s sign-in' },
  { value: 'none', label: 'No credentials', blank: { type: 'none' } },
  { value: 'bearer', label: 'Its own bearer token', blank: { type: 'bearer', token: '' } },
  { value: 'basic', label: 'Its own user name and password', blank: { type: 'basic', username: '', password: '' } },
  { value: 'apiKey', label: 'Its own API key', blank: { type: 'apiKey', in: 'header', name: '', value: '' } },
  {
    value: 'clientCredentials',
    label: 'Its own OAuth client',
    blank: { type: 'clientCredentials', clientId: '', clientSecret: '' },
  },
];

function OwnAuth({ auth, onChange }: { auth: AuthConfig; onChange(auth: AuthConfig): void }): ReactNode {
  if (auth.type === 'none')
    return <p className="muted">Shows how the agent treats a stranger. Headers that you add are still sent.</p>;
  if (auth.type !== 'clientCredentials') return <FixedFields value={auth} onChange={onChange} />;
  return (
    <>
      <div className={styles.fields}>
        <PlainField label="Client ID" value={auth.clientId} onChange={(clientId) => onChange({ ...auth, clientId })} />
        <SecretField
          label="Client secret"
          value={auth.clientSecret}
          onChange={(clientSecret) => onChange({ ...auth, clientSecret })}
        />
      </div>
      <PlainField
        label="Token URL"
        placeholder="From the card"
        value={auth.tokenUrl}
        onChange={(url) => onChange({ ...auth, tokenUrl: url || undefined })}
      />
      <PlainField
        label="Scopes"
        placeholder="From the card"
        value={auth.scopes?.join(' ')}
        onChange={(text) => onChange({ ...auth, scopes: text ? text.split(' ') : undefined })}
      />
    </>
  );
}

export function AuthSection({ draft, agent, update }: Composer): ReactNode {
  const address = agent?.address ?? draft.agent;
  return (
    <div className="scroll">
      <div className={`${styles.form} ${styles.section}`}>
        <Field label="This request uses">
          <Select
            value={draft.auth?.type ?? 'agent'}
            options={CHOICES}
            onChange={(type) => update({ auth: CHOICES.find(({ value }) => value === type)!.blank })}
          />
        </Field>
        {draft.auth && <OwnAuth auth={draft.auth} onChange={(auth) => update({ auth })} />}
        {!draft.auth &&
          (address ? <SignInForm address={address} /> : <p className="muted">Connect to an agent to sign in to it.</p>)}
      </div>
    </div>
  );
}
