import type { AuthConfig } from '../../shared/auth/auth-config';
import { outlineOf, placementOf, secretsOf, slotOf, tidied, type Credential } from '../../shared/auth/credential';
import { consentReason } from '../../shared/auth/origins';
import type { ProxySetting } from '../../shared/auth/sign-in';
import { headerFields, secretsInHeader, urlFields } from '../../shared/masking/credential-fields';
import { headerValue, type Header, type WireRequest } from '../../shared/protocol/wire';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import type { RecordingWriter } from '../recorder/recording-writer';
import type { ConnectionOptions, TlsOptions } from '../transports/connection-options';
import { checkHeaders, isMask, maskedSecretError, placeCredential, refuseMasks, starRunsIn } from './place-credentials';
import { identitySecrets, Profiles, refuseExpired, type Identity, type Profile } from './profiles';
import { chooseProxy } from './proxies';
import type { TokenKeeper } from './token-keeper';

export interface AccessRequest {
  /** The agent's address. */
  agent: string;
  /** With the custom headers already in it. */
  request: WireRequest;
  auth?: AuthConfig;
  allowOrigins?: string[];
  /** The user's own headers. They count as credentials. */
  customHeaders?: Header[];
  /** Where a token exchange is recorded. Without one it gets a recording of its own. */
  writer?: RecordingWriter;
  signal?: AbortSignal;
}

/** What the command line gives for one run. It takes precedence over the saved sign-in and is never stored. */
export interface RunAccess {
  /** The agent that `credentials` and `tls` are for. */
  address: string;
  credentials: Credential[];
  tls: TlsOptions;
  allowOrigins: string[];
  proxy?: ProxySetting;
  allowSecretInMessage?: boolean;
}

type Asker = Pick<AccessRequest, 'agent' | 'auth'>;

const REVEALABLE = 50;
const PROTOCOL_HEADER = /^((x-)?a2a-(version|extensions)|accept|content-type|user-agent)$/i;

function credentialsOf(auth: AuthConfig): Credential[] {
  if (auth.type === 'none') return [];
  return [
    tidied(
      auth.type === 'clientCredentials'
        ? { ...auth, type: 'oauth', grant: auth.type, scopes: auth.scopes?.filter(Boolean) ?? [] }
        : auth,
    ),
  ];
}

export function requireConsent(agent: string, url: string, allowed: readonly string[]): void {
  const target = new URL(url);
  const reason = consentReason(agent, target, allowed);
  if (!reason) return;
  throw new UserError(
    `Credentials were not sent: ${reason}. Allow that origin to send them (--allow-origin ${target.origin}).`,
    'origin-consent',
    {
      origin: target.origin,
      agent,
      reason,
    },
  );
}

/** Decides which credentials a request carries, and how its connection is made. */
export class Access {
  readonly profiles: Profiles;
  private readonly sent = new Map<string, Set<string>>();
  private readonly maskLengths = new Set<number>();
  private run?: RunAccess;
  private keeper?: Promise<TokenKeeper>;

  constructor(private readonly core: Core) {
    this.profiles = new Profiles(core);
  }

  useForThisRun(run: RunAccess): void {
    this.core.secrets.remember([...run.credentials.flatMap(secretsOf), ...identitySecrets(run.tls)]);
    this.run = run;
  }

  async prepare(input: AccessRequest): Promise<{ request: WireRequest; connection: ConnectionOptions }> {
    const { agent, auth, customHeaders = [] } = input;
    let { request } = input;
    checkHeaders(customHeaders);
    this.core.secrets.remember([
      ...request.headers.flatMap(secretsInHeader),
      ...urlFields(request.url).map(({ value }) => value),
    ]);
    const profile = await this.profiles.read(agent);
    const credentials = await this.heldCredentials(input, profile);
    const connection = await this.connectionOf(agent, profile, auth?.type === 'none' ? undefined : request.url);
    const ownHeaders = customHeaders.some(([name, value]) => value && !PROTOCOL_HEADER.test(name));
    const guarded = credentials.length > 0 || ownHeaders || connection.identityOrigin;
    const allowed = guarded ? await this.allowedOrigins(agent, input.allowOrigins) : [];
    if (guarded) requireConsent(agent, request.url, allowed);

    for (const { id, credential } of credentials) {
      const fresh =
        credential.type === 'oauth'
          ? await (await this.tokens()).fresh(credential, id, { ...input, allowed })
          : credential;
      request = placeCredential(request, placementOf(fresh), customHeaders);
    }
    refuseMasks(request);
    const fields = [...request.headers.flatMap((header) => headerFields(header)), ...urlFields(request.url)];
    this.sent.set(
      agent,
      new Set([...(this.sent.get(agent) ?? []), ...fields.map(({ value }) => value)].slice(-REVEALABLE)),
    );
    return { request, connection };
  }

  /** The headers that `prepare` would add, without their secrets. Opens neither the keychain nor a connection. */
  async describe(input: AccessRequest): Promise<Header[]> {
    const written = [...input.request.headers, ...(input.customHeaders ?? [])];
    return this.chosenCredentials(input, await this.profiles.read(input.agent))
      .flatMap(({ credential }) => outlineOf(credential))
      .filter(([name]) => name === 'Cookie' || headerValue(written, name) === undefined);
  }

  /** The names of the keys that `prepare` would add to the query, or on gRPC to the metadata. */
  async describeQuery(input: Asker): Promise<string[]> {
    return this.chosenCredentials(input, await this.profiles.read(input.agent)).flatMap(({ credential }) =>
      credential.type === 'apiKey' && credential.in === 'query' ? credential.name : [],
    );
  }

  /** Notes the masks in a message that is recalled from a recording, by their lengths, so that none is sent as text. */
  noteMasks(lengths: readonly number[]): void {
    for (const length of lengths) this.maskLengths.add(length);
  }

  /** Refuses a message, given as JSON, that holds a known secret or its mask. Call it after `prepare`, which loads the agent's. */
  checkMessage(message: string, agreed = false): void {
    if (this.maskLengths.size > 0 && starRunsIn(message).some((length) => this.maskLengths.has(length)))
      throw maskedSecretError('The message');
    if (agreed || this.run?.allowSecretInMessage || !this.core.secrets.appearsIn(message)) return;
    throw new UserError(
      'The message holds one of your secrets, which every agent down the chain would see. It was not sent (--allow-secret sends it).',
      'secret-in-message',
    );
  }

  /** Trust and proxy settings, for keys, icons and downloads. With `identifyTo`, the client certificate too. */
  async connectionFor(agent = '', identifyTo?: string): Promise<ConnectionOptions> {
    return this.connectionOf(agent, await this.profiles.read(agent), identifyTo);
  }

  /** The origins that the user agreed to, or chose in place of an address in the card. */
  async allowedOrigins(agent: string, more: readonly string[] = []): Promise<string[]> {
    const [profile, known] = await Promise.all([this.profiles.read(agent), this.core.agents.find(agent)]);
    return [
      ...profile.allowedOrigins,
      ...Object.values(known?.overrides ?? {}),
      ...(this.run?.allowOrigins ?? []),
      ...more,
    ];
  }

  /** The secrets that an agent was sent since launch or is sent now, as they appear in a request. Newest first. */
  async heldSecrets(agent: string): Promise<string[]> {
    const held = [...(this.sent.get(agent) ?? [])].reverse();
    for (const { id } of (await this.profiles.read(agent)).credentials) {
      const credential = await this.profiles.credential(agent, id);
      if (credential) held.push(...secretsOf(credential), placementOf(credential).value.split(' ').at(-1)!);
    }
    return [...new Set(held)];
  }

  tokens(): Promise<TokenKeeper> {
    return (this.keeper ??= import('./token-keeper').then(({ TokenKeeper }) => new TokenKeeper(this.core)));
  }

  /** Whether requests to the agent carry a credential. */
  async isSignedIn(agent: string): Promise<boolean> {
    const profile = await this.profiles.read(agent);
    const { key, pfx } = this.runFor(agent)?.tls ?? {};
    return (
      Boolean(key || pfx || profile.clientCertificate) || (await this.heldCredentials({ agent }, profile)).length > 0
    );
  }

  private runFor(agent: string): RunAccess | undefined {
    return this.run?.address === agent ? this.run : undefined;
  }

  /** Those with an id are saved ones, and lack their secrets. */
  private chosenCredentials({ agent, auth }: Asker, profile: Profile): { id?: string; credential: Credential }[] {
    const given = auth ? credentialsOf(auth) : (this.runFor(agent)?.credentials ?? []);
    const taken = new Set(given.map(slotOf));
    const saved = auth
      ? []
      : profile.credentials.filter(({ active, settings }) => active && !taken.has(slotOf(settings)));
    return [
      ...given.map((credential) => ({ credential })),
      ...saved.map(({ id, settings }) => ({ id, credential: settings })),
    ];
  }

  private async heldCredentials(input: Asker, profile: Profile): Promise<{ id?: string; credential: Credential }[]> {
    const held = [];
    for (const { id, credential: chosen } of this.chosenCredentials(input, profile)) {
      const credential = id === undefined ? chosen : await this.profiles.credential(input.agent, id);
      // Without it the agent answers 401, which leads the user to sign in again.
      if (
        !credential ||
        (credential.type === 'oauth' && credential.grant !== 'clientCredentials' && !credential.tokens)
      )
        continue;
      if (secretsOf(credential).some(isMask)) throw maskedSecretError("The request's sign-in");
      this.core.secrets.remember(secretsOf(credential));
      held.push({ id, credential });
    }
    return held;
  }

  private async connectionOf(agent: string, profile: Profile, identifyTo?: string): Promise<ConnectionOptions> {
    const { ca = profile.ca, insecure = profile.insecure, ...given } = this.runFor(agent)?.tls ?? {};
    const secure = identifyTo?.startsWith('https:');
    let identity: Identity | undefined = secure && (given.key || given.pfx) ? given : undefined;
    if (secure && !identity && profile.clientCertificate) {
      identity = await this.profiles.identity(agent);
      if (identity) refuseExpired(profile.clientCertificate);
    }
    return {
      tls: { ca, insecure, ...identity },
      identityOrigin: identity && new URL(identifyTo!).origin,
      proxyFor: async (url, binding) => {
        const proxy = await chooseProxy(
          url,
          binding,
          this.run?.proxy ?? (await this.profiles.proxy()),
          this.core.resolveProxy,
        );
        if (proxy?.password) this.core.secrets.remember(urlFields(proxy.href).map(({ value }) => value));
        return proxy?.href;
      },
    };
  }
}

export function createAccess(core: Core): Access {
  return new Access(core);
}
