import { readFile } from 'node:fs/promises';
import type { RunAccess } from '../electron/auth/access';
import type { NamedFile } from '../electron/auth/certificates';
import { parseProxy } from '../electron/auth/proxies';
import type { Core } from '../electron/engine/core';
import { unreadableFile } from '../electron/system/file-errors';
import type { TlsOptions } from '../electron/transports/connection-options';
import { slotOf, tidied, type Credential, type KeyLocation, type OAuthCredential } from '../shared/auth/credential';
import { normalOrigin } from '../shared/auth/origins';
import { findFlow, readSecurity, type Security } from '../shared/auth/security';
import { UserError } from '../shared/user-error';
import type { AuthOptions } from './auth-options';
import { printNote } from './output';

const NEEDS: [option: keyof AuthOptions, needed: keyof AuthOptions][] = [
  ['apiKeyIn', 'apiKeyEnv'],
  ['user', 'passwordEnv'],
  ['passwordEnv', 'user'],
  ['key', 'cert'],
  ['passphraseEnv', 'cert'],
  ...(['clientSecretEnv', 'scope', 'audience', 'tokenUrl', 'discoveryUrl', 'device'] as const).map(
    (option): [keyof AuthOptions, 'clientId'] => [option, 'clientId'],
  ),
];

const flagOf = (option: string): string => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

function secretOf(options: AuthOptions, option: keyof AuthOptions & `${string}Env`): string | undefined {
  const name = options[option];
  if (name === undefined) return undefined;
  if (process.env[name]) return process.env[name];
  // What was given may be the secret itself, which must not be printed.
  const variable = /^[A-Z_]{1,40}$/.test(name) ? name : 'that variable';
  throw new UserError(
    `${flagOf(option)} takes the name of an environment variable, and ${variable} is not set.`,
    'usage',
  );
}

async function fileAt(name: string): Promise<NamedFile> {
  const bytes = await readFile(name).catch((error: unknown) => {
    throw unreadableFile(name, error);
  });
  return { name, bytes };
}

async function tlsOf(options: AuthOptions): Promise<TlsOptions> {
  const { cert, key, ca, insecure } = options;
  if (!cert && !ca) return { insecure };
  const { readAuthority, readIdentity } = await import('../electron/auth/certificates');
  const files = await Promise.all([cert, key].filter((name) => name !== undefined).map(fileAt));
  const identity = cert ? readIdentity(files, secretOf(options, 'passphraseEnv')).identity : {};
  return { ...identity, insecure, ca: ca && readAuthority(await fileAt(ca)) };
}

async function keyPlace(
  given: string | undefined,
  security: () => Promise<Security>,
): Promise<{ in: KeyLocation; name: string }> {
  const [, place, name] = /^(header|query|cookie):(.+)$/.exec(given ?? '') ?? [];
  if (name) return { in: place as KeyLocation, name };
  const advice = 'Give --api-key-in header:NAME, query:NAME or cookie:NAME.';
  if (given) throw new UserError(advice, 'usage');
  const { schemes } = await security().catch((error: unknown) => {
    if (!(error instanceof UserError) || error.code !== 'unauthorized') throw error;
    throw new UserError(`The card is protected, so it cannot tell where the key goes. ${advice}`, 'usage');
  });
  const keys = schemes.filter((scheme) => scheme.type === 'apiKey');
  if (keys.length === 1) return { in: keys[0]!.in, name: keys[0]!.name };
  throw new UserError(`The card names ${keys.length > 0 ? 'several API keys' : 'no API key'}. ${advice}`, 'usage');
}

async function oauthOf(
  options: AuthOptions,
  security: () => Promise<Security>,
): Promise<{ id: string; credential: OAuthCredential }> {
  const { clientId = '', tokenUrl, discoveryUrl, audience } = options;
  const grant = options.device ? 'deviceCode' : 'clientCredentials';
  const flow = discoveryUrl || (tokenUrl && !options.device) ? undefined : findFlow(await security(), grant);
  const scopes = options.scope?.flatMap((scope) => scope.trim().split(/\s+/)) ?? flow?.required ?? [];
  const endpoints = { ...flow?.endpoints, ...(tokenUrl && { tokenUrl }), ...(discoveryUrl && { discoveryUrl }) };
  if (!endpoints.tokenUrl && !endpoints.discoveryUrl) {
    throw new UserError(
      `The card offers no ${options.device ? 'device code' : 'client credentials'} flow. Give --discovery-url or --token-url.`,
      'usage',
    );
  }
  const clientSecret = secretOf(options, 'clientSecretEnv')?.trim();
  return {
    id: flow?.id ?? 'OAuth 2',
    credential: { type: 'oauth', grant, clientId, clientSecret, scopes, audience, ...endpoints },
  };
}

/** Turns the sign-in options into credentials and connection settings that last for this run. */
export async function setUpRunAccess(
  core: Core,
  agent: string,
  options: AuthOptions,
  signal?: AbortSignal,
): Promise<void> {
  const missing = NEEDS.find(([option, needed]) => options[option] && !options[needed]);
  if (missing) throw new UserError(`${flagOf(missing[0])} needs ${flagOf(missing[1])}.`, 'usage');
  const { proxy, tokenUrl, discoveryUrl, user } = options;
  const run: RunAccess = {
    address: core.agents.addressOf(agent),
    credentials: [],
    tls: await tlsOf(options),
    allowOrigins: [...(options.allowOrigin ?? []), tokenUrl, discoveryUrl]
      .filter((text) => text !== undefined)
      .map(normalOrigin),
    proxy: proxy === 'none' ? { mode: 'none' } : proxy ? { mode: 'manual', url: parseProxy(proxy).href } : undefined,
    allowSecretInMessage: options.allowSecret,
  };
  const add = (credential: Credential): void => {
    if (run.credentials.some((other) => slotOf(other) === slotOf(credential))) {
      throw new UserError('Two of the sign-in options need the same header. Give only one of them.', 'usage');
    }
    run.credentials.push(tidied(credential));
    core.access.useForThisRun(run);
  };
  const security = async (): Promise<Security> => readSecurity((await core.agents.resolve(agent, { signal })).card);
  core.access.useForThisRun(run);

  const token = secretOf(options, 'bearerEnv');
  const value = secretOf(options, 'apiKeyEnv');
  if (token) add({ type: 'bearer', token });
  if (user) add({ type: 'basic', username: user, password: secretOf(options, 'passwordEnv')! });
  if (value) add({ type: 'apiKey', ...(await keyPlace(options.apiKeyIn, security)), value });
  if (!options.clientId) return;
  const { id, credential } = await oauthOf(options, security);
  if (!options.device) return add(credential);
  const { signIn } = await import('../electron/auth/flows');
  await signIn(core, {
    address: run.address,
    id,
    credential,
    signal,
    onWaiting: ({ url, userCode }) => printNote('info', `Open ${url} and confirm the code ${userCode}`),
  });
}
