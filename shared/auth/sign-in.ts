import type { Credential } from './credential';

export const NO_KEYCHAIN = 'No system keychain is available, so secrets stay in memory and are forgotten on exit.';

/** `system` follows the proxy variables of the environment, then the operating system. */
export type ProxySetting = { mode: 'system' | 'none' } | { mode: 'manual'; url: string; bypass?: string };

export interface CertificateSummary {
  subject: string;
  issuer: string;
  /** Milliseconds since 1970. */
  expiresAt: number;
}

export interface JwtView {
  header: Record<string, unknown>;
  claims: Record<string, unknown>;
}

/** A saved credential, as far as it can be shown. */
export interface CredentialStatus {
  /** The scheme's name in the card, or one of our own for a credential given by hand. */
  id: string;
  /** With its secrets left empty. */
  settings: Credential;
  active: boolean;
  /** False when the secret was only in memory, or the provider has ended the sign-in. */
  held: boolean;
  expiresAt?: number;
  renews?: boolean;
  grantedScope?: string;
  jwt?: JwtView;
}

/** An OAuth flow that waits for the user. */
export interface PendingSignIn {
  id: string;
  /** To open in the system browser. */
  url: string;
  /** For the device flow: the code to enter there. */
  userCode?: string;
  redirectUri?: string;
}

export interface SignInStatus {
  credentials: CredentialStatus[];
  clientCertificate?: CertificateSummary & { held: boolean };
  authorities: CertificateSummary[];
  /** Certificates are not checked. */
  insecure: boolean;
  allowedOrigins: string[];
  /** Known once a secret has been saved. */
  storage?: 'keychain' | 'memory';
  pending?: PendingSignIn;
  /** Why the latest flow that waited for the user failed. */
  failure?: { id: string; message: string };
  /** The recording of the latest sign-in's token exchange. */
  recordingId?: string;
}
