import { Eye, EyeOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FixedCredential } from '../../shared/api/auth';
import { Field, IconButton, Select, TextInput } from '../ui';
import styles from './auth.module.css';

interface TextProps {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
  placeholder?: string;
  hint?: string;
}

export function PlainField({ label, hint, value = '', onChange, placeholder }: TextProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <TextInput mono value={value} placeholder={placeholder} onChange={(event) => onChange(event.target.value)} />
    </Field>
  );
}

export function SecretField({ label, hint, value = '', onChange, placeholder }: TextProps): ReactNode {
  const [shown, setShown] = useState(false);
  // A reference to a collection's variable is no secret.
  const type = shown || value.startsWith('{{') ? 'text' : 'password';
  return (
    <Field label={label} hint={hint}>
      <span className={styles.secret}>
        <TextInput
          mono
          type={type}
          value={value}
          placeholder={placeholder}
          onChange={(event) => onChange(event.target.value)}
        />
        <IconButton icon={shown ? EyeOff : Eye} label={shown ? 'Hide' : 'Show'} onClick={() => setShown(!shown)} />
      </span>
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
