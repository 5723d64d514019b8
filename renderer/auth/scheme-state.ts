import type { Scheme } from '../../shared/auth/security';
import type { CredentialStatus, SignInStatus } from '../../shared/auth/sign-in';
import type { Tone } from '../ui';

export function kindLabel(scheme: Scheme): string {
  switch (scheme.type) {
    case 'apiKey':
      return scheme.name ? `API key in the ${scheme.in} ${scheme.name}` : 'API key';
    case 'bearer':
      return `${scheme.scheme} token`;
    case 'oauth':
      return scheme.openId ? 'OpenID Connect' : 'OAuth 2';
    default:
      return { basic: 'Basic', mtls: 'Mutual TLS', unknown: 'Unknown kind' }[scheme.type];
  }
}

/** The scheme that a credential given by hand would have in a card. */
export function schemeOf({ id, settings }: Pick<CredentialStatus, 'id' | 'settings'>): Scheme {
  if (settings.type === 'oauth') return { id, type: 'oauth', openId: false, flows: [] };
  if (settings.type === 'bearer') return { id, type: 'bearer', scheme: settings.scheme ?? 'Bearer' };
  return { id, ...settings };
}

export function missingScopes({ settings, grantedScope }: CredentialStatus, wanted: string[]): string[] {
  if (settings.type !== 'oauth') return [];
  // A provider names the scopes only when they differ from those asked for (RFC 6749, section 5.1).
  const granted = grantedScope?.split(' ') ?? settings.scopes;
  return wanted.filter((scope) => !granted.includes(scope) && !['openid', 'offline_access'].includes(scope));
}

export function stateOf(scheme: Scheme, scopes: string[], status: SignInStatus): { label: string; tone: Tone } {
  const credential = status.credentials.find(({ id }) => id === scheme.id);
  const saved = scheme.type === 'mtls' ? status.clientCertificate : credential;
  if (status.pending?.id === scheme.id) return { label: 'waiting', tone: 'accent' };
  if (!saved) return { label: 'not set', tone: 'neutral' };
  if (!saved.held) return { label: 'needed again', tone: 'warning' };
  if (credential?.active === false) return { label: 'not sent', tone: 'neutral' };
  if ((saved.expiresAt ?? Infinity) < Date.now() && !credential?.renews) return { label: 'expired', tone: 'danger' };
  if (credential && missingScopes(credential, scopes).length > 0) return { label: 'lacks a scope', tone: 'warning' };
  return { label: 'ready', tone: 'success' };
}
