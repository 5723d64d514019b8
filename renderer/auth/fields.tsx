import { Eye, EyeOff } from 'lucide-react';
import { use, useState, type ComponentProps, type ReactNode } from 'react';
import type { FixedCredential } from '../../shared/api/auth';
import type { AuthConfig } from '../../shared/auth/auth-config';
import { VariableScope } from '../collections/use-variables';
import { VariableField } from '../collections/variable-field';
import { PlainTextField } from '../composer/fields/text-field';
import { ComposerContext } from '../composer/use-composer';
import { Field, IconButton, Select } from '../ui';
import styles from './auth.module.css';

interface TextProps {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
  placeholder?: string;
  hint?: string;
}

/** The auth of a request or a collection has its variables filled in. An agent's sign-in has none. */
function Box(props: ComponentProps<typeof VariableField>): ReactNode {
  const isFilledIn = use(VariableScope) || use(ComposerContext)?.draft.auth;
  return isFilledIn ? <VariableField {...props} /> : <PlainTextField {...props} />;
}

export function PlainField({ hint, error, value = '', ...rest }: TextProps & { error?: string }): ReactNode {
  return (
    <Field label={rest.label} hint={hint} error={error}>
      <Box mono value={value} {...rest} />
    </Field>
  );
}

export function SecretField({ hint, value = '', ...rest }: TextProps): ReactNode {
  const [shown, setShown] = useState(false);
  // A reference to a collection's variable is no secret.
  const type = shown || value.startsWith('{{') ? 'text' : 'password';
  return (
    <Field label={rest.label} hint={hint}>
      <div className={styles.secret}>
        <Box mono type={type} value={value} {...rest} />
        <IconButton icon={shown ? EyeOff : Eye} label={shown ? 'Hide' : 'Show'} onClick={() => setShown(!shown)} />
      </div>
    </Field>
  );
}

const LOCATIONS = [
  { value: 'header', label: 'Header' },
  { value: 'query', label: 'Query parameter' },
  { value: 'cookie', label: 'Cookie' },
] as const;

interface FixedProps {
  value: FixedCredential;
  onChange(value: FixedCredential): void;
  /** The card says where the key goes. */
  placed?: boolean;
}

export function FixedFields({ value, onChange, placed }: FixedProps): ReactNode {
  if (value.type === 'bearer')
    return <SecretField label="Token" value={value.token} onChange={(token) => onChange({ ...value, token })} />;
  if (value.type === 'basic') {
    return (
      <div className={styles.fields}>
        <PlainField
          label="User name"
          value={value.username}
          onChange={(username) => onChange({ ...value, username })}
        />
        <SecretField
          label="Password"
          value={value.password}
          onChange={(password) => onChange({ ...value, password })}
        />
      </div>
    );
  }
  return (
    <>
      {!placed && (
        <div className={styles.fields}>
          <Field label="Sent in">
            <Select value={value.in} options={LOCATIONS} onChange={(place) => onChange({ ...value, in: place })} />
          </Field>
          <PlainField
            label="Name"
            placeholder="X-API-Key"
            value={value.name}
            onChange={(name) => onChange({ ...value, name })}
          />
        </div>
      )}
      <SecretField label="Key" value={value.value} onChange={(key) => onChange({ ...value, value: key })} />
    </>
  );
}

type Client = Extract<AuthConfig, { type: 'clientCredentials' }>;

export function ClientFields({ value, onChange }: { value: Client; onChange(value: Client): void }): ReactNode {
  const set = (change: Partial<Client>): void => onChange({ ...value, ...change });
  return (
    <>
      <div className={styles.fields}>
        <PlainField label="Client ID" value={value.clientId} onChange={(clientId) => set({ clientId })} />
        <SecretField
          label="Client secret"
          value={value.clientSecret}
          onChange={(clientSecret) => set({ clientSecret })}
        />
      </div>
      <PlainField
        label="Token URL"
        placeholder="From the card"
        value={value.tokenUrl}
        onChange={(url) => set({ tokenUrl: url || undefined })}
      />
      <PlainField
        label="Scopes"
        placeholder="From the card"
        value={value.scopes?.join(' ')}
        onChange={(text) => set({ scopes: text ? text.split(' ') : undefined })}
      />
    </>
  );
}

export const AUTH_LABELS: Record<AuthConfig['type'], string> = {
  none: 'No credentials',
  bearer: 'A bearer token',
  basic: 'A user name and password',
  apiKey: 'An API key',
  clientCredentials: 'An OAuth client',
};

export const BLANK_AUTH: Record<AuthConfig['type'], AuthConfig> = {
  none: { type: 'none' },
  bearer: { type: 'bearer', token: '' },
  basic: { type: 'basic', username: '', password: '' },
  apiKey: { type: 'apiKey', in: 'header', name: '', value: '' },
  clientCredentials: { type: 'clientCredentials', clientId: '', clientSecret: '' },
};
