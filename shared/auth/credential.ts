import { toBytes } from '../bytes';
import type { Header } from '../protocol/wire';

export const GRANTS = ['authorizationCode', 'clientCredentials', 'deviceCode'] as const;
export type Grant = (typeof GRANTS)[number];

export interface OAuthEndpoints {
  /** OpenID Connect or RFC 8414 metadata, which gives whichever of the others is missing. */
  discoveryUrl?: string;
  authorizationUrl?: string;
  deviceAuthorizationUrl?: string;
  tokenUrl?: string;
  refreshUrl?: string;
}

export interface Tokens {
  access: string;
  refresh?: string;
  /** Milliseconds since 1970. */
  obtainedAt: number;
  expiresAt?: number;
  scope?: string;
}

export interface OAuthCredential extends OAuthEndpoints {
  type: 'oauth';
  grant: Grant;
  clientId: string;
  clientSecret?: string;
  scopes: string[];
  /** Which API the token is for, where the provider needs to be told. */
  audience?: string;
  /** For a provider that insists on the registered port. */
  redirectPort?: number;
  /** How the provider accepted the client's secret. */
  clientAuth?: 'basic' | 'post';
  tokens?: Tokens;
}

export type KeyLocation = 'header' | 'query' | 'cookie';

export type Credential =
  | { type: 'bearer'; token: string; scheme?: string }
  | { type: 'basic'; username: string; password: string }
  | { type: 'apiKey'; in: KeyLocation; name: string; value: string }
  | OAuthCredential;

/** Where a credential travels. */
export interface Placement {
  in: KeyLocation;
  name: string;
  value: string;
}

export function placementOf(credential: Credential): Placement {
  const authorization = (value: string): Placement => ({ in: 'header', name: 'Authorization', value });
  switch (credential.type) {
    case 'apiKey':
      return credential;
    case 'bearer':
      return authorization(`${credential.scheme ?? 'Bearer'} ${credential.token}`);
    case 'oauth':
      return authorization(`Bearer ${credential.tokens?.access ?? ''}`);
    case 'basic':
      return authorization(`Basic ${toBytes(`${credential.username}:${credential.password}`).toBase64()}`);
  }
}

/** Two credentials with the same slot cannot be sent together. */
export function slotOf(credential: Credential): string {
  const placement = placementOf(credential);
  return `${placement.in} ${placement.name.toLowerCase()}`;
}

export function secretsOf(credential: Credential): string[] {
  switch (credential.type) {
    case 'apiKey':
      return [credential.value];
    case 'bearer':
      return [credential.token];
    case 'basic':
      return [credential.password, `${credential.username}:${credential.password}`];
    case 'oauth':
      return [credential.clientSecret, credential.tokens?.access, credential.tokens?.refresh].filter(
        (value) => value !== undefined,
      );
  }
}

export function withoutSecrets(credential: Credential): Credential {
  switch (credential.type) {
    case 'apiKey':
      return { ...credential, value: '' };
    case 'bearer':
      return { ...credential, token: '' };
    case 'basic':
      return { ...credential, password: '' };
    case 'oauth':
      return { ...credential, clientSecret: credential.clientSecret && '', tokens: undefined };
  }
}

/** The header that a credential adds, with a placeholder for its secret. A key in the query adds none. */
export function outlineOf(credential: Credential): Header[] {
  if (credential.type !== 'apiKey') {
    return [
      [
        'Authorization',
        `${placementOf(credential).value.split(' ')[0]} <${credential.type === 'basic' ? 'credentials' : 'token'}>`,
      ],
    ];
  }
  if (credential.in === 'query') return [];
  return [credential.in === 'cookie' ? ['Cookie', `${credential.name}=<key>`] : [credential.name, '<key>']];
}

/** A credential as people paste it: with a line break after it, or with its scheme before it. */
export function tidied(credential: Credential): Credential {
  switch (credential.type) {
    case 'apiKey':
      return { ...credential, name: credential.name.trim(), value: credential.value.trim() };
    case 'bearer':
      return { ...credential, token: credential.token.trim().replace(/^Bearer\s+/i, '') };
    case 'basic':
      return credential;
    case 'oauth':
      return {
        ...credential,
        clientId: credential.clientId.trim(),
        clientSecret: credential.clientSecret?.trim() || undefined,
      };
  }
}
