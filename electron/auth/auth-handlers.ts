import type { authApi } from '../../shared/api/auth';
import type { Handlers } from '../../shared/api/method';
import { placementOf, tidied, type OAuthCredential } from '../../shared/auth/credential';
import { decodeJwt } from '../../shared/auth/jwt';
import { normalOrigin } from '../../shared/auth/origins';
import type { SignInStatus } from '../../shared/auth/sign-in';
import { messageOf, UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { readAuthority, readIdentity, type NamedFile } from './certificates';
import { checkPlacement } from './place-credentials';
import { activate } from './profiles';
import { parseProxy } from './proxies';
import { presentedSecret, signInStatus } from './sign-in-status';

type Attempt = Pick<SignInStatus, 'pending' | 'failure'> & { controller: AbortController };

const fileOf = ({ name, content }: { name: string; content: string }): NamedFile => ({
  name,
  bytes: Buffer.from(content, 'base64'),
});

export function handlers(core: Core): Handlers<typeof authApi> {
  const { profiles } = core.access;
  /** The latest OAuth flow of each agent. */
  const attempts = new Map<string, Attempt>();
  core.onClose(() => {
    for (const { controller } of attempts.values()) controller.abort();
  });

  function cancelSignIn({ address }: { address: string }): void {
    attempts.get(address)?.controller.abort();
    attempts.delete(address);
    core.emit('authChanged', { address });
  }

  async function withSavedSecret(address: string, id: string, given: OAuthCredential): Promise<OAuthCredential> {
    const saved = given.clientSecret ? undefined : await profiles.credential(address, id);
    if (saved?.type !== 'oauth' || saved.clientId !== given.clientId) return given;
    const sameProvider = given.tokenUrl ? given.tokenUrl === saved.tokenUrl : given.discoveryUrl === saved.discoveryUrl;
    return sameProvider ? { ...given, clientSecret: saved.clientSecret } : given;
  }

  return {
    addressOf: ({ input }) => core.agents.addressOf(input),
    isInsecure: async ({ address }) => (await profiles.read(address)).insecure === true,
    cancelSignIn,

    async status({ address }) {
      const { pending, failure } = attempts.get(address) ?? {};
      return { ...(await signInStatus(core, address)), pending, failure };
    },

    async save({ address, id, credential: given }) {
      const credential = tidied(given);
      if (credential.type !== 'basic' && !presentedSecret(credential))
        throw new UserError('Enter the secret first.', 'usage');
      checkPlacement(placementOf(credential));
      await profiles.save(address, id, credential);
    },

    async signIn({ address, id, credential: given }) {
      if (!given.clientId.trim()) throw new UserError('Enter the client ID first.', 'usage');
      const credential = await withSavedSecret(address, id, tidied(given) as OAuthCredential);
      const { signIn } = await import('./flows');
      cancelSignIn({ address });
      const attempt: Attempt = { controller: new AbortController() };
      const { signal } = attempt.controller;
      attempts.set(address, attempt);
      return new Promise((resolve, reject) => {
        const onWaiting: Parameters<typeof signIn>[1]['onWaiting'] = (pending) => {
          resolve((attempt.pending = pending));
          core.emit('authChanged', { address });
        };
        void signIn(core, { address, id, credential, signal, onWaiting })
          .then(
            () => resolve(undefined),
            (error: unknown) => {
              if (signal.aborted) resolve(undefined);
              else if (attempt.pending) attempt.failure = { id, message: messageOf(error) };
              else reject(error);
            },
          )
          .finally(() => {
            attempt.pending = undefined;
            core.emit('authChanged', { address });
          });
      });
    },

    async renew({ address, id }) {
      const credential = await profiles.credential(address, id);
      if (credential?.type !== 'oauth') throw new UserError('There is no token to renew. Sign in again.', 'sign-in');
      const context = { agent: address, allowed: await core.access.allowedOrigins(address) };
      await (await core.access.tokens()).fresh(credential, id, context, true);
    },

    setActive: ({ address, id, active }) => profiles.update(address, (profile) => activate(profile, id, active)),
    remove: ({ address, id }) => profiles.remove(address, id),

    setClientCertificate: async ({ address, files, passphrase }) =>
      profiles.setIdentity(address, files.length > 0 ? readIdentity(files.map(fileOf), passphrase) : undefined),

    setAuthority: ({ address, file }) =>
      profiles.update(address, (profile) => (profile.ca = file && readAuthority(fileOf(file)))),
    setInsecure: ({ address, insecure }) => profiles.update(address, (profile) => (profile.insecure = insecure)),

    allowOrigin: ({ address, origin: typed, allowed }) =>
      profiles.update(address, (profile) => {
        const origin = normalOrigin(typed);
        profile.allowedOrigins = [
          ...profile.allowedOrigins.filter((other) => other !== origin),
          ...(allowed ? [origin] : []),
        ];
      }),

    reveal: async ({ address, id }) => presentedSecret(await profiles.credential(address, id)),

    unmask: async ({ address, length }) =>
      (await core.access.heldSecrets(address))
        .filter((value) => value.length === length)
        .map((value) => ({ value, jwt: decodeJwt(value) })),

    proxy: () => profiles.proxy(),
    setProxy: async (setting) =>
      profiles.setProxy(setting.mode === 'manual' ? { ...setting, url: parseProxy(setting.url).href } : setting),
  };
}
