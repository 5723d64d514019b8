import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, jwtVerify } from 'jose';
import Provider from 'oidc-provider';
import { listen } from '../../electron/system/listen';

export const SERVICE = { clientId: 'nightly-job', clientSecret: 'Gq7+fern/Basalt_0419=' };
export const DESKTOP_CLIENT = 'desktop';
const AUDIENCE = 'urn:lens-test:agent';
const SCOPES = 'trails:read trails:book';

export interface IdentityProvider {
  url: string;
  discoveryUrl: string;
  /** The grant type of every token request that succeeded. */
  grants: string[];
  /** Every token, code and verifier that passed through the token endpoint. */
  secrets: string[];
  /** How the user answers the next consent, and how long new access tokens live. */
  settings: { consents: boolean; tokenSeconds: number };
  /** Withholds the next token, once it is granted. Resolves then, with the way to let it go. */
  holdNextToken(): Promise<() => void>;
  /** The scopes of an access token, or undefined if it is not valid. */
  scopesOf(token: string): Promise<string[] | undefined>;
  close(): Promise<void>;
}

/** A real oidc-provider on loopback, whose one user signs in without a password. */
export async function startIdentityProvider(): Promise<IdentityProvider> {
  const server = createServer();
  const url = `http://127.0.0.1:${await listen(server, '127.0.0.1', 0)}`;
  const { privateKey, publicKey } = await generateKeyPair('ES256', { extractable: true });
  const settings = { consents: true, tokenSeconds: 600 };
  const grants: string[] = [];
  const secrets: string[] = [];
  let onHeld: ((release: () => void) => void) | undefined;
  const lifetime = (): number => settings.tokenSeconds;

  const provider = new Provider(url, {
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['for tests only'] },
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    clients: [
      {
        client_id: SERVICE.clientId,
        client_secret: SERVICE.clientSecret,
        grant_types: ['client_credentials'],
        response_types: [],
      },
      {
        client_id: DESKTOP_CLIENT,
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        redirect_uris: ['http://127.0.0.1/callback'],
        grant_types: ['authorization_code', 'refresh_token', 'urn:ietf:params:oauth:grant-type:device_code'],
      },
    ],
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      resourceIndicators: {
        defaultResource: () => AUDIENCE,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ scope: SCOPES, accessTokenFormat: 'jwt', jwt: { sign: { alg: 'ES256' } } }),
      },
    },
    findAccount: (_context: unknown, accountId: string) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    ttl: {
      AccessToken: lifetime,
      ClientCredentials: lifetime,
      DeviceCode: 600,
      Grant: 600,
      IdToken: 600,
      Interaction: 600,
      RefreshToken: 600,
      Session: 600,
    },
  });
  provider.use(async (context: any, next: () => Promise<void>) => {
    await next();
    // The default of five seconds between polls would only slow the tests.
    if (context.body?.device_code) context.body.interval = 1;
    if (!context.body?.access_token) return;
    const { grant_type, code, code_verifier, device_code } = context.oidc.params;
    const { access_token, refresh_token, id_token } = context.body;
    grants.push(grant_type);
    secrets.push(...[code, code_verifier, device_code, access_token, refresh_token, id_token].filter(Boolean));
    if (onHeld) await new Promise<void>(onHeld).finally(() => (onHeld = undefined));
  });

  const answer = provider.callback();
  server.on('request', async (request, response) => {
    if (!request.url?.startsWith('/interaction/')) return answer(request, response);
    if (!settings.consents) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'hiker', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(AUDIENCE, params.scope);
    const result = { login: { accountId: 'hiker' }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });

  return {
    url,
    grants,
    secrets,
    settings,
    discoveryUrl: `${url}/.well-known/openid-configuration`,
    holdNextToken: () => new Promise((resolve) => (onHeld = resolve)),
    scopesOf: (token) =>
      jwtVerify(token, publicKey, { issuer: url, audience: AUDIENCE }).then(
        ({ payload }) => String(payload.scope).split(' '),
        () => undefined,
      ),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** Does what a user's browser would: keeps cookies, follows redirects and submits each form. Returns the last page. */
export async function browse(start: string): Promise<string> {
  const cookies = new Map<string, string>();
  let url = start;
  let body: URLSearchParams | undefined;
  for (let step = 0; step < 12; step++) {
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
    const page = await response.text();
    const fields = [...page.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map(([, name, value]) => [
      name!,
      value!,
    ]);
    const submits = page.includes('name="user_code" value=');
    const next = response.headers.get('location') ?? (submits ? /action="([^"]+)"/.exec(page)?.[1] : undefined);
    if (!next) return page;
    url = new URL(next, url).href;
    body = submits ? new URLSearchParams(fields) : undefined;
  }
  throw new Error(`The provider kept redirecting, last to ${url}`);
}
