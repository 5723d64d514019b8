import * as oauth from 'openid-client';
import type { OAuthCredential, Tokens } from '../../shared/auth/credential';
import { httpUrl } from '../../shared/hosts';
import { messageOf, UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import type { RecordingWriter } from '../recorder/recording-writer';
import { timeLimit } from '../system/time-limit';
import { fetchRecorded } from '../transports/fetch-recorded';
import { requireConsent } from './access';
import { explainOAuthError } from './oauth-errors';
import { standardReply } from './standard-reply';

export interface OAuthContext {
  agent: string;
  /** Origins that may receive the client's secret, codes and tokens. */
  allowed: readonly string[];
  writer: RecordingWriter;
  signal?: AbortSignal;
}

const REPLY_LIMIT = 2 ** 20;
const REPLY_SECONDS = 30;

function checkUrl(name: string, url: string): void {
  if (!httpUrl(url)) throw new UserError(`The ${name} endpoint, ${url}, is not an http or https URL.`, 'usage');
}

/** Speaks to one authorization server, and records what is said. */
export class OAuthClient {
  private metadata?: oauth.ServerMetadata;
  /** Empty until a request is made. */
  lastUrl = '';

  constructor(
    private readonly core: Core,
    public credential: OAuthCredential,
    private readonly context: OAuthContext,
  ) {}

  /** Whether the server's issuer is known, so that a reply in its name can be checked (RFC 9207). */
  get knowsIssuer(): boolean {
    return this.metadata !== undefined;
  }

  get parameters(): Record<string, string> {
    const { scopes, audience } = this.credential;
    return { ...(scopes.length > 0 && { scope: scopes.join(' ') }), ...(audience && { audience }) };
  }

  /** Fills in the endpoints that the credential lacks from the server's metadata. */
  async discover(): Promise<void> {
    const { credential } = this;
    const start = {
      authorizationCode: credential.authorizationUrl,
      deviceCode: credential.deviceAuthorizationUrl,
      clientCredentials: credential.tokenUrl,
    };
    if ((credential.tokenUrl && start[credential.grant]) || !credential.discoveryUrl) return;
    checkUrl('discovery', credential.discoveryUrl);
    const options = { [oauth.customFetch]: this.fetch, execute: [oauth.allowInsecureRequests] };
    const found = await this.explained(
      oauth.discovery(new URL(credential.discoveryUrl), credential.clientId, undefined, undefined, options),
    );
    const metadata = (this.metadata = found.serverMetadata());
    const methods = metadata.token_endpoint_auth_methods_supported;
    this.credential = {
      ...credential,
      tokenUrl: credential.tokenUrl || metadata.token_endpoint,
      authorizationUrl: credential.authorizationUrl || metadata.authorization_endpoint,
      deviceAuthorizationUrl: credential.deviceAuthorizationUrl || metadata.device_authorization_endpoint,
      clientAuth: credential.clientAuth ?? (methods?.includes('client_secret_basic') === false ? 'post' : undefined),
    };
  }

  /** Checks that the flow has an endpoint, and that the user lets it have credentials. */
  require(endpoint: 'tokenUrl' | 'authorizationUrl' | 'deviceAuthorizationUrl'): string {
    const url = this.credential[endpoint];
    const name = {
      tokenUrl: 'token',
      authorizationUrl: 'authorization',
      deviceAuthorizationUrl: 'device authorization',
    }[endpoint];
    if (!url) throw new UserError(`Neither the card nor the provider names a ${name} endpoint. Give its URL.`, 'usage');
    checkUrl(name, url);
    if (endpoint !== 'authorizationUrl') requireConsent(this.context.agent, url, this.context.allowed);
    return url;
  }

  configuration(tokenUrl = this.require('tokenUrl')): oauth.Configuration {
    const { clientId, clientSecret, clientAuth, authorizationUrl, deviceAuthorizationUrl } = this.credential;
    const server = {
      issuer: new URL(tokenUrl).origin,
      ...this.metadata,
      token_endpoint: tokenUrl,
      authorization_endpoint: authorizationUrl,
      device_authorization_endpoint: deviceAuthorizationUrl,
    };
    const withSecret = clientAuth === 'post' ? oauth.ClientSecretPost : oauth.ClientSecretBasic;
    const configuration = new oauth.Configuration(
      server,
      clientId,
      undefined,
      clientSecret ? withSecret(clientSecret) : oauth.None(),
    );
    configuration[oauth.customFetch] = this.fetch;
    // The origin rules decide about cleartext, and local providers are common in development.
    oauth.allowInsecureRequests(configuration);
    return configuration;
  }

  /** Servers differ on where they want the client's secret. Basic is the standard, so it goes first. */
  async call<Result>(
    step: (configuration: oauth.Configuration) => Promise<Result>,
    tokenUrl?: string,
  ): Promise<Result> {
    const undecided = this.credential.clientSecret && !this.credential.clientAuth;
    try {
      const result = await this.explained(step(this.configuration(tokenUrl)));
      if (undecided) this.credential = { ...this.credential, clientAuth: 'basic' };
      return result;
    } catch (error) {
      if (!undecided || !/^invalid_(client|request)$/.test((error as UserError).details?.error ?? '')) throw error;
      this.credential = { ...this.credential, clientAuth: 'post' };
      return this.call(step, tokenUrl);
    }
  }

  async clientCredentials(): Promise<OAuthCredential> {
    await this.discover();
    return this.withTokens(
      await this.call((configuration) => oauth.clientCredentialsGrant(configuration, this.parameters)),
    );
  }

  async refresh(token: string): Promise<OAuthCredential> {
    const reply = await this.call(
      (configuration) => oauth.refreshTokenGrant(configuration, token),
      this.credential.refreshUrl || undefined,
    );
    return this.withTokens(reply, token);
  }

  withTokens(reply: oauth.TokenEndpointResponse, earlierRefreshToken?: string): OAuthCredential {
    const obtainedAt = Date.now();
    const expiresAt = reply.expires_in === undefined ? undefined : obtainedAt + reply.expires_in * 1000;
    const tokens: Tokens = {
      access: reply.access_token,
      refresh: reply.refresh_token ?? earlierRefreshToken,
      obtainedAt,
      expiresAt,
      scope: reply.scope,
    };
    this.core.secrets.remember([tokens.access, tokens.refresh ?? '']);
    return { ...this.credential, tokens };
  }

  private explained<Result>(pending: Promise<Result>): Promise<Result> {
    return pending.catch(async (error: unknown) => {
      const { message, code, details } = await explainOAuthError(error, this.lastUrl);
      throw new UserError(this.core.secrets.maskText(message), code, details);
    });
  }

  private readonly fetch: oauth.CustomFetch = async (url, { method, headers, body }) => {
    const { agent, allowed, writer, signal } = this.context;
    const posts = method === 'POST';
    this.lastUrl = url;
    if (posts) requireConsent(agent, url, allowed);
    const reply = await fetchRecorded(writer, {
      source: 'auth',
      request: { method, url, headers: Object.entries(headers), body: Buffer.from(body ? String(body) : '') },
      connection: await this.core.access.connectionFor(agent, posts ? url : undefined),
      signal: AbortSignal.any([timeLimit(REPLY_SECONDS), ...(signal ? [signal] : [])]),
      limit: REPLY_LIMIT,
      // The body holds the secret, so it must not be posted again somewhere else.
      redirects: posts ? 'none' : undefined,
    }).catch((error: unknown) => {
      const role = !posts
        ? "provider's metadata"
        : url === this.credential.deviceAuthorizationUrl
          ? 'device authorization endpoint'
          : 'token endpoint';
      throw new UserError(`The ${role} at ${url} could not be reached. ${messageOf(error)}`, 'sign-in');
    });
    return standardReply(reply);
  };
}
