import { secretsOf, type Credential } from '../../shared/auth/credential';
import { decodeJwt } from '../../shared/auth/jwt';
import type { CredentialStatus, SignInStatus } from '../../shared/auth/sign-in';
import type { Core } from '../engine/core';
import { describeAuthority } from './certificates';
import { expiryOf } from './token-keeper';

/** The secret that a credential presents to the agent. */
export function presentedSecret(credential: Credential | undefined): string | undefined {
  return credential?.type === 'oauth' ? credential.tokens?.access : credential && secretsOf(credential)[0];
}

function detailsOf(credential: Credential | undefined): Omit<CredentialStatus, 'id' | 'settings' | 'active'> {
  const access = presentedSecret(credential);
  if (access === undefined) return { held: false };
  const oauth = credential?.type === 'oauth' ? credential : undefined;
  return {
    held: true,
    jwt: decodeJwt(access),
    expiresAt: expiryOf(oauth?.tokens ?? { access }),
    renews: oauth?.grant === 'clientCredentials' || oauth?.tokens?.refresh !== undefined,
    grantedScope: oauth?.tokens?.scope,
  };
}

export async function signInStatus(core: Core, address: string): Promise<SignInStatus> {
  const { profiles } = core.access;
  const {
    credentials,
    clientCertificate,
    ca,
    insecure = false,
    allowedOrigins,
    recordingId,
  } = await profiles.read(address);
  return {
    credentials: await Promise.all(
      credentials.map(async (entry) => ({ ...entry, ...detailsOf(await profiles.credential(address, entry.id)) })),
    ),
    clientCertificate: clientCertificate && {
      ...clientCertificate,
      held: (await profiles.identity(address)) !== undefined,
    },
    authorities: ca ? describeAuthority(ca) : [],
    insecure,
    allowedOrigins,
    recordingId,
    storage: credentials.length > 0 || clientCertificate ? await core.secrets.storage() : undefined,
  };
}
