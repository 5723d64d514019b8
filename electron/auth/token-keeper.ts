import { addAbortListener } from 'node:events';
import type { OAuthCredential, Tokens } from '../../shared/auth/credential';
import { decodeJwt } from '../../shared/auth/jwt';
import { findFlow, readSecurity } from '../../shared/auth/security';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import type { RecordingWriter } from '../recorder/recording-writer';
import type { OAuthClient, OAuthContext } from './oauth-client';

type Context = Omit<OAuthContext, 'writer'> & { writer?: RecordingWriter };

export function expiryOf(tokens: Pick<Tokens, 'access' | 'expiresAt'>): number | undefined {
  const seconds = decodeJwt(tokens.access)?.claims.exp;
  return tokens.expiresAt ?? (typeof seconds === 'number' ? seconds * 1000 : undefined);
}

/** A token is renewed a minute before it expires, or halfway through a shorter life. */
function isFresh(tokens: Tokens | undefined): boolean {
  if (!tokens) return false;
  const expiresAt = expiryOf(tokens) ?? Infinity;
  return Date.now() < expiresAt - Math.min(60_000, (expiresAt - tokens.obtainedAt) / 2);
}

function untilAborted<Result>(renewal: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => {
      const { name, message } = signal.reason as Error;
      if (name === 'TimeoutError') reject(new UserError(`The provider has not sent a token. ${message}`, 'sign-in'));
      else reject(new UserError('The request was stopped.', 'stopped'));
    });
    renewal.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

/** Obtains and renews access tokens that need no user. */
export class TokenKeeper {
  /** Tokens for credentials that are not saved: those of a collection or the command line. */
  private readonly unsaved = new Map<string, OAuthCredential>();
  /** A refresh token may work only once, so calls that need it at the same time share one renewal. */
  private readonly renewing = new Map<string, Promise<OAuthCredential>>();

  constructor(private readonly core: Core) {}

  async fresh(
    given: OAuthCredential,
    id: string | undefined,
    context: Context,
    force = false,
  ): Promise<OAuthCredential> {
    const key = JSON.stringify([context.agent, id ?? given]);
    const credential = this.unsaved.get(key) ?? given;
    if (!force && isFresh(credential.tokens)) return credential;
    if (!this.renewing.has(key)) {
      // No caller may abort it: the provider may already have spent the old refresh token on its answer.
      const shared = { ...context, signal: undefined };
      const renewal =
        id === undefined ? this.renewUnsaved(key, credential, shared) : this.renewSaved(credential, id, shared);
      this.renewing.set(
        key,
        renewal.finally(() => this.renewing.delete(key)),
      );
    }
    const renewed = this.renewing.get(key)!.catch((error: unknown) => {
      // Renewal starts early, so a provider that is away for a moment need not fail the call.
      const lasts = credential.tokens && Date.now() < (expiryOf(credential.tokens) ?? 0);
      const refused = error instanceof UserError && error.details?.error !== undefined;
      if (force || refused || !lasts) throw error;
      return credential;
    });
    return context.signal ? untilAborted(renewed, context.signal) : renewed;
  }

  /** Runs steps against the provider, in the given recording or in one of their own. */
  async withClient<Result>(
    credential: OAuthCredential,
    context: Context,
    steps: (client: OAuthClient) => Promise<Result>,
  ): Promise<Result> {
    const { OAuthClient } = await import('./oauth-client');
    const agentName = (await this.core.agents.find(context.agent))?.name ?? context.agent;
    const writer =
      context.writer ??
      this.core.recordings.create({ kind: 'auth', agent: context.agent, agentName, title: 'Sign-in' });
    const client = new OAuthClient(this.core, credential, { ...context, writer });
    try {
      return await steps(client);
    } finally {
      if (client.lastUrl) {
        await writer.flush();
        await this.core.access.profiles.update(context.agent, (profile) => (profile.recordingId = writer.id));
      }
    }
  }

  private async renewUnsaved(key: string, credential: OAuthCredential, context: Context): Promise<OAuthCredential> {
    const renewed = await this.renew(await this.withCardEndpoints(credential, context.agent), context);
    this.unsaved.set(key, renewed);
    return renewed;
  }

  private async renewSaved(stale: OAuthCredential, id: string, context: Context): Promise<OAuthCredential> {
    const { profiles } = this.core.access;
    const credential = await profiles.credential(context.agent, id);
    if (credential?.type !== 'oauth') return stale;
    if (credential.tokens?.access !== stale.tokens?.access && isFresh(credential.tokens)) return credential;
    try {
      const renewed = await this.renew(credential, context);
      await profiles.keep(context.agent, id, renewed);
      return renewed;
    } catch (error) {
      if (!(error instanceof UserError) || error.details?.error !== 'invalid_grant') throw error;
      await profiles.keep(context.agent, id, { ...credential, tokens: undefined });
      throw new UserError(`${error.message} Sign in again.`, 'sign-in', error.details);
    } finally {
      this.core.emit('authChanged', { address: context.agent });
    }
  }

  private async renew(credential: OAuthCredential, context: Context): Promise<OAuthCredential> {
    const refreshToken = credential.tokens?.refresh;
    if (credential.grant === 'clientCredentials')
      return this.withClient(credential, context, (client) => client.clientCredentials());
    // An expired token is still sent: the agent's answer to it is worth seeing.
    return refreshToken ? this.withClient(credential, context, (client) => client.refresh(refreshToken)) : credential;
  }

  /** Takes the provider from the agent's card when the credential names none. */
  async withCardEndpoints(credential: OAuthCredential, address: string): Promise<OAuthCredential> {
    if (credential.tokenUrl || credential.discoveryUrl) return credential;
    const { agents } = this.core;
    const agent = (await agents.find(address)) ?? (await agents.resolve(address));
    const flow = findFlow(readSecurity(agent.card), credential.grant);
    const scopes = credential.scopes.length > 0 ? credential.scopes : (flow?.required ?? []);
    return { ...credential, ...flow?.endpoints, scopes };
  }
}
