import { z } from 'zod';
import { apiKeyAuth, basicAuth, bearerAuth } from '../auth/auth-config';
import { GRANTS } from '../auth/credential';
import type { JwtView, PendingSignIn, ProxySetting, SignInStatus } from '../auth/sign-in';
import { method } from './method';

const agent = z.object({ address: z.string() });
const saved = agent.extend({ id: z.string() });
const url = z.string().optional();
/** `content` is base64. */
const file = z.object({ name: z.string(), content: z.string().max(4 * 2 ** 20) });

const fixedCredential = z.discriminatedUnion('type', [
  bearerAuth.extend({ scheme: z.string().optional() }),
  basicAuth,
  apiKeyAuth,
]);
export type FixedCredential = z.infer<typeof fixedCredential>;

const oauthCredential = z.object({
  type: z.literal('oauth'),
  grant: z.enum(GRANTS),
  clientId: z.string(),
  /** When empty, the secret that is saved for the same client and provider is used. */
  clientSecret: z.string().optional(),
  scopes: z.array(z.string()),
  audience: z.string().optional(),
  redirectPort: z.number().int().min(0).max(65535).optional(),
  discoveryUrl: url,
  authorizationUrl: url,
  deviceAuthorizationUrl: url,
  tokenUrl: url,
  refreshUrl: url,
});

const proxySetting = z.union([
  z.object({ mode: z.enum(['system', 'none']) }),
  z.object({ mode: z.literal('manual'), url: z.string(), bypass: z.string().optional() }),
]);

export const authApi = {
  /** `address` is in normal form here and below; this gives it for an agent that could not be connected yet. */
  addressOf: method(z.object({ input: z.string() })).returns<string>(),
  status: method(agent).returns<SignInStatus>(),
  /** Whether certificates go unchecked. Unlike `status`, it never opens the keychain. */
  isInsecure: method(agent).returns<boolean>(),
  save: method(saved.extend({ credential: fixedCredential })).returns(),
  /** Resolves when signed in, or with what the user has to do. The outcome of that arrives in `status`. */
  signIn: method(saved.extend({ credential: oauthCredential })).returns<PendingSignIn | undefined>(),
  cancelSignIn: method(agent).returns(),
  renew: method(saved).returns(),
  /** Whether a saved credential is sent. */
  setActive: method(saved.extend({ active: z.boolean() })).returns(),
  remove: method(saved).returns(),
  /** No files removes it. */
  setClientCertificate: method(agent.extend({ files: z.array(file), passphrase: z.string().optional() })).returns(),
  setAuthority: method(agent.extend({ file: file.optional() })).returns(),
  setInsecure: method(agent.extend({ insecure: z.boolean() })).returns(),
  allowOrigin: method(agent.extend({ origin: z.string(), allowed: z.boolean() })).returns(),
  /** The token, key or password of a saved credential. */
  reveal: method(saved).returns<string | undefined>(),
  /** The secrets still held for an agent that fit a mask of this length, newest first. */
  unmask: method(agent.extend({ length: z.number() })).returns<{ value: string; jwt?: JwtView }[]>(),
  proxy: method(z.void()).returns<ProxySetting>(),
  setProxy: method(proxySetting).returns(),
};

export interface AuthEvents {
  authChanged: { address: string };
}
