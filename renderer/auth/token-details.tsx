import type { ReactNode } from 'react';
import type { JwtView } from '../../shared/auth/sign-in';
import { CopyButton, KeyValue, UntrustedText } from '../ui';
import styles from './auth.module.css';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

export function fromNow(time: number, now = Date.now()): string {
  const [unit, size] = UNITS.find(([, length]) => Math.abs(time - now) >= 2 * length) ?? UNITS[3];
  return Number.isFinite(time)
    ? new Intl.RelativeTimeFormat('en').format(Math.round((time - now) / size), unit)
    : 'at an unknown time';
}

function claimText(name: string, value: unknown): string {
  if (typeof value === 'number' && ['exp', 'iat', 'nbf', 'auth_time'].includes(name)) {
    return `${value} (${new Date(value * 1000).toLocaleString()}, ${fromNow(value * 1000)})`;
  }
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function JwtClaims({ jwt, open }: { jwt: JwtView; open?: boolean }): ReactNode {
  const rows = [...Object.entries(jwt.claims), ...Object.entries(jwt.header)].map(
    ([name, value]) => [name, <UntrustedText key={name} text={claimText(name, value)} />] as const,
  );
  return (
    <details className={styles.more} open={open}>
      <summary>JWT claims (not verified)</summary>
      <KeyValue mono rows={rows} />
    </details>
  );
}

export function SecretValue({ value }: { value: string }): ReactNode {
  return (
    <div className="row">
      <code tabIndex={0} className={`${styles.value} mono grow`}>
        {value}
      </code>
      <CopyButton text={value} label="Copy the secret" />
    </div>
  );
}
