import type { ReactNode } from 'react';
import type { AuthConfig } from '../../shared/auth/auth-config';
import { InheritedNote, useInherited } from '../collections/inherited';
import type { Composer } from '../composer/composer-extensions';
import { Field, Select } from '../ui';
import styles from './auth.module.css';
import { AUTH_LABELS, BLANK_AUTH, ClientFields, FixedFields } from './fields';
import { SignInForm } from './sign-in-form';

const CHOICES: { value: AuthConfig['type'] | 'agent'; label: string }[] = [
  { value: 'agent', label: 'The agent’s sign-in' },
  { value: 'none', label: 'No credentials' },
  { value: 'bearer', label: 'Its own bearer token' },
  { value: 'basic', label: 'Its own user name and password' },
  { value: 'apiKey', label: 'Its own API key' },
  { value: 'clientCredentials', label: 'Its own OAuth client' },
];

function OwnAuth({ auth, onChange }: { auth: AuthConfig; onChange(auth: AuthConfig): void }): ReactNode {
  if (auth.type === 'none')
    return <p className="muted">Shows how the agent treats a stranger. Headers that you add are still sent.</p>;
  if (auth.type !== 'clientCredentials') return <FixedFields value={auth} onChange={onChange} />;
  return <ClientFields value={auth} onChange={onChange} />;
}

export function AuthSection({ draft, agent, update }: Composer): ReactNode {
  const address = agent?.address ?? draft.agent;
  const inherited = useInherited(draft)?.auth;
  return (
    <div className="scroll">
      <div className={`${styles.form} ${styles.section}`}>
        <Field label="This request uses">
          <Select
            value={draft.auth?.type ?? 'agent'}
            options={inherited ? CHOICES.with(0, { value: 'agent', label: 'What it inherits' }) : CHOICES}
            onChange={(type) => update({ auth: type === 'agent' ? undefined : BLANK_AUTH[type] })}
          />
        </Field>
        {draft.auth && <OwnAuth auth={draft.auth} onChange={(auth) => update({ auth })} />}
        {!draft.auth && inherited && (
          <InheritedNote draft={draft} what={AUTH_LABELS[inherited.type]} from={inherited.from} />
        )}
        {!draft.auth &&
          !inherited &&
          (address ? <SignInForm address={address} /> : <p className="muted">Connect to an agent to sign in to it.</p>)}
      </div>
    </div>
  );
}
