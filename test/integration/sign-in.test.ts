import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Turn } from '../../electron/demo/turn';
import type { FixedCredential } from '../../shared/api/auth';
import type { OAuthCredential } from '../../shared/auth/credential';
import { nextStep, refusalOf } from '../../shared/auth/next-step';
import { BINDINGS, VERSIONS } from '../../shared/protocol/wire';
import { testCore } from '../support/core';
import { startGuardedAgent, startOAuthAgent, UNKNOWN_CALLER, type Guard } from '../support/guarded-agent';
import {
  browse,
  DESKTOP_CLIENT,
  SERVICE,
  startIdentityProvider,
  type IdentityProvider,
} from '../support/identity-provider';
import { startSdkAgent, type SdkAgent } from '../support/sdk-agent';
import { searchFolder } from '../support/search-folder';
import { startSecretService, type SecretService } from '../support/secret-service';
import { COMPLETED, openSignInWorkspace, type SignInWorkspace } from '../support/sign-in-workspace';

const KEY = 'ridge/Key+7f31c09a=';
const PASSWORD = 'snow "drift" & 4417 é';
const TOKEN = 'tok.Willow-93d1e07b55';
const PUSH_TOKEN = 'hook-Alder-20c6f1b8';

let keyring: SecretService | undefined;
let provider: IdentityProvider;
let lens: SignInWorkspace;

beforeAll(async () => {
  if (process.platform === 'linux') keyring = await startSecretService();
  Object.assign(process.env, keyring?.env);
  provider = await startIdentityProvider();
  lens = openSignInWorkspace();
});

afterEach(() => {
  Object.assign(provider.settings, { consents: true, tokenSeconds: 600 });
  vi.useRealTimers();
});

afterAll(async () => {
  await lens.close();
  await provider.close();
  await keyring?.close();
});

async function addressOf(starting: Promise<SdkAgent>): Promise<string> {
  const agent = await starting;
  onTestFinished(async () => {
    await agent.close();
    expect(
      searchFolder(lens.home, [KEY, PASSWORD, TOKEN, PUSH_TOKEN, SERVICE.clientSecret, ...provider.secrets]),
    ).toEqual([]);
  });
  return agent.url;
}

async function expectEveryBindingToPass(address: string): Promise<void> {
  for (const binding of BINDINGS) expect((await lens.send(address, { binding })).outcome, binding).toBe(COMPLETED);
}

/** Signs in as the form does, with a user who does what the provider asks. */
async function signIn(address: string, settings: Partial<OAuthCredential>) {
  const credential = {
    type: 'oauth',
    grant: 'authorizationCode',
    clientId: DESKTOP_CLIENT,
    scopes: ['trails:read'],
    ...settings,
  } as const;
  const pending = await lens.auth.signIn({ address, id: 'account', credential });
  if (pending) await browse(pending.url);
  await vi.waitUntil(async () => !(await lens.auth.status({ address })).pending, 20_000);
  return { ...(await lens.auth.status({ address })), asked: pending };
}

const fromCard = () => ({ authorizationUrl: `${provider.url}/auth`, tokenUrl: `${provider.url}/token` });
const asService = () => ({ grant: 'clientCredentials', ...SERVICE, tokenUrl: `${provider.url}/token` }) as const;

describe('OAuth', () => {
  test('authorization code with PKCE signs in on every binding, and records the exchange masked', async () => {
    const address = await addressOf(startOAuthAgent(provider));
    const status = await signIn(address, { ...fromCard(), scopes: ['openid', 'trails:read'] });
    expect(status.failure).toBeUndefined();
    expect(new URL(status.asked!.url).searchParams.get('code_challenge_method')).toBe('S256');
    expect(status.storage).toBe('keychain');
    expect(status.credentials).toMatchObject([{ held: true, renews: true, jwt: { claims: { sub: 'hiker' } } }]);
    await expectEveryBindingToPass(address);

    const recordingId = status.recordingId!;
    const [exchange] = (await lens.core.recorder.exchanges(recordingId, 0, 1)).items;
    const read = async ({ ref, size }: { ref: string; size: number }) =>
      Buffer.from(await lens.core.recorder.read(recordingId, ref, 0, size)).toString();
    expect(await read(exchange!.requestBody)).toMatch(/code=\*+&code_verifier=\*+&/);
    expect(JSON.parse(await read(exchange!.responseBody)).access_token).toMatch(/^\*+$/);
  });

  test('the device code flow finds its endpoints by discovery', async () => {
    const address = await addressOf(startOAuthAgent(provider));
    const status = await signIn(address, { grant: 'deviceCode', discoveryUrl: provider.discoveryUrl });
    expect(status.asked?.userCode).toMatch(/^\w+-\w+$/);
    expect(status.failure).toBeUndefined();
    await expectEveryBindingToPass(address);
  });

  test('a token is refreshed before it expires, once for calls made together', async () => {
    const address = await addressOf(startOAuthAgent(provider));
    await signIn(address, { discoveryUrl: provider.discoveryUrl });
    const before = provider.grants.length;
    await lens.send(address);
    expect(provider.grants.slice(before)).toEqual([]);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 560_000, shouldAdvanceTime: true });
    const sent = await Promise.all(BINDINGS.map((binding) => lens.send(address, { binding })));
    expect(sent.map(({ outcome }) => outcome)).toEqual([COMPLETED, COMPLETED, COMPLETED]);
    expect(provider.grants.slice(before)).toEqual(['refresh_token']);

    vi.setSystemTime(Date.now() + 3_600_000);
    await expect(lens.send(address)).rejects.toThrow(/expired or was revoked.*Sign in again/);
    expect((await lens.auth.status({ address })).credentials).toMatchObject([{ held: false }]);
  });

  test.each([undefined, true] as const)(
    'a stopped call leaves its renewal to others, cached card: %s',
    async (cached) => {
      const address = await addressOf(startOAuthAgent(provider));
      await signIn(address, { discoveryUrl: provider.discoveryUrl });
      const params = JSON.stringify({ message: { parts: [{ text: 'hello' }] } });
      const request = { agent: address, operation: 'SendMessage', params } as const;
      const { recordingId } = await lens.core.calls.run(request);
      const before = provider.grants.length;

      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 560_000, shouldAdvanceTime: true });
      const held = provider.holdNextToken();
      const stopped = lens.core.calls.run({ ...request, recordingId }, { cached });
      const release = await held;
      const sharing = lens.send(address);
      lens.core.calls.stop(recordingId);
      await expect(stopped).rejects.toMatchObject({ code: 'stopped' });
      release();
      expect((await sharing).outcome).toBe(COMPLETED);
      expect(provider.grants.slice(before)).toEqual(['refresh_token']);
    },
  );

  test("a request's own client credentials take the provider and scopes from the card", async () => {
    const address = await addressOf(startOAuthAgent(provider));
    const auth = { type: 'clientCredentials', ...SERVICE } as const;
    await lens.core.agents.resolve(address);
    const { outcome, exchanges } = await lens.send(address, { auth });
    expect(outcome).toBe(COMPLETED);
    expect(exchanges.map(({ request }) => request.source)).toEqual(['auth', 'auth', 'call']);
    expect((await lens.send(address, { auth })).exchanges).toHaveLength(1);
  });

  test('a 401 and a 403 each lead to their step', async () => {
    const address = await addressOf(startOAuthAgent(provider));
    const stepOn = async (binding: (typeof BINDINGS)[number]) => {
      const { error, request, response } = (await lens.send(address, { binding })).exchanges.at(-1)!;
      return nextStep(refusalOf(error)!, request, response?.headers ?? []);
    };
    for (const binding of BINDINGS) expect((await stepOn(binding)).title).toBe('This agent needs you to sign in');
    await signIn(address, { ...asService(), scopes: ['trails:book'] });
    expect(await stepOn('rest')).toMatchObject({ title: 'The token lacks a scope', scopes: ['trails:read'] });
    expect((await stepOn('grpc')).title).toMatch(/not allowed/);
    await signIn(address, { ...asService(), clientSecret: '' });
    await expectEveryBindingToPass(address);
  });

  test('a denied consent, a wrong secret and an unreachable token endpoint each name their cause', async () => {
    const address = await addressOf(startOAuthAgent(provider));
    provider.settings.consents = false;
    expect((await signIn(address, fromCard())).failure?.message).toMatch(/^Consent was denied/);
    await expect(signIn(address, { ...asService(), clientSecret: TOKEN })).rejects.toThrow(
      /does not accept this client ID and secret/,
    );
    await expect(signIn(address, { ...asService(), tokenUrl: `${address}/token` })).rejects.toThrow(
      /does not accept this client/,
    );
    const gone = await startIdentityProvider();
    await gone.close();
    await expect(signIn(address, { ...asService(), tokenUrl: `${gone.url}/token` })).rejects.toThrow(
      /token endpoint at .* could not be reached.*refused/,
    );
    expect((await lens.auth.status({ address })).credentials).toEqual([]);
  });

  test('a redirect without the right state does not end the wait, and cancelling does', async () => {
    const address = await addressOf(startOAuthAgent(provider));
    const credential = {
      type: 'oauth',
      grant: 'authorizationCode',
      clientId: DESKTOP_CLIENT,
      scopes: [],
      ...fromCard(),
    } as const;
    const { redirectUri } = (await lens.auth.signIn({ address, id: 'account', credential }))!;
    expect((await fetch(`${redirectUri}?code=a&state=b`)).status).toBe(404);
    expect((await lens.auth.status({ address })).pending).toBeDefined();
    await lens.auth.cancelSignIn({ address });
    expect(await lens.auth.status({ address })).toMatchObject({ pending: undefined, failure: undefined });
  });
});

describe('keys, passwords and tokens', () => {
  const cases: [string, FixedCredential, (...call: Parameters<Guard>) => boolean][] = [
    [
      'a key in a header',
      { type: 'apiKey', in: 'header', name: 'X-Gate', value: KEY },
      (headers) => headers['x-gate'] === KEY,
    ],
    [
      'a key in the query',
      { type: 'apiKey', in: 'query', name: 'gate', value: KEY },
      (headers, query) => (query.get('gate') ?? headers.gate) === KEY,
    ],
    [
      'a key in a cookie',
      { type: 'apiKey', in: 'cookie', name: 'gate', value: KEY },
      ({ cookie }) => cookie === `gate=${KEY}`,
    ],
    [
      'Basic',
      { type: 'basic', username: 'ada', password: PASSWORD },
      ({ authorization }) => authorization === `Basic ${Buffer.from(`ada:${PASSWORD}`).toString('base64')}`,
    ],
    [
      'a pasted bearer token',
      { type: 'bearer', token: `Bearer ${TOKEN}\n` },
      ({ authorization }) => authorization === `Bearer ${TOKEN}`,
    ],
  ];

  test.each(cases)('%s opens a protected card and every binding', async (_name, credential, admits) => {
    const address = await addressOf(
      startGuardedAgent((...call) => (admits(...call) ? undefined : UNKNOWN_CALLER), { guardsCard: true }),
    );
    await expect(lens.send(address)).rejects.toMatchObject({ code: 'unauthorized' });
    await lens.auth.save({ address, id: 'by hand', credential });
    await expectEveryBindingToPass(address);
    await lens.auth.setActive({ address, id: 'by hand', active: false });
    expect((await lens.send(address)).outcome).toMatch(/^Unauthenticated/);
  });

  test('a secret in a message is refused until agreed to, and is masked when the agent repeats it', async () => {
    const address = await addressOf(startSdkAgent());
    await lens.auth.save({
      address,
      id: 'by hand',
      credential: { type: 'basic', username: 'ada', password: PASSWORD },
    });
    await expect(lens.send(address, {}, `use ${PASSWORD}`)).rejects.toMatchObject({ code: 'secret-in-message' });
    for (const binding of BINDINGS) {
      const { outcome, json } = await lens.send(address, { binding, allowSecretInMessage: true }, `use ${PASSWORD}`);
      expect(outcome).toBe(COMPLETED);
      expect(json).toMatch(/"use \*+"/);
    }
    expect(await lens.auth.unmask({ address, length: PASSWORD.length })).toMatchObject([{ value: PASSWORD }]);
  });

  test('a secret that is streamed back in pieces is not put together again', async () => {
    const executor = (turn: Turn) => {
      turn.open();
      TOKEN.match(/.{1,4}/g)!.forEach((text, index) =>
        turn.artifact({ artifactId: 'echo', parts: [{ text }] }, { append: index > 0 }),
      );
      turn.status('COMPLETED');
    };
    const address = await addressOf(startSdkAgent({ executor }));
    for (const binding of BINDINGS) {
      for (const version of VERSIONS) {
        const { json } = await lens.send(address, {
          binding,
          version,
          operation: 'SendStreamingMessage',
          auth: { type: 'bearer', token: TOKEN },
        });
        expect(
          JSON.parse(json)
            .task.artifacts[0].parts.map(({ text }: any) => text)
            .join(''),
        ).toBe('*'.repeat(TOKEN.length));
      }
    }
  });

  test('push secrets are masked in every binding and version, even short ones', async () => {
    const address = await addressOf(startSdkAgent());
    const config = {
      url: `${address}/hook`,
      token: PUSH_TOKEN,
      authentication: { scheme: 'Bearer', credentials: 'q7#zX' },
    };
    for (const binding of BINDINGS) {
      for (const version of VERSIONS) {
        const call = (operation: any, params: object) =>
          lens.send(address, { binding, version, operation, params: JSON.stringify(params) });
        const sent = await call('SendMessage', {
          message: { parts: [{ text: 'ask' }] },
          configuration: { taskPushNotificationConfig: config },
        });
        const taskId = JSON.parse(sent.json).task.id;
        const created = await call('CreateTaskPushNotificationConfig', { ...config, taskId, id: 'second' });
        const listed = await call('ListTaskPushNotificationConfigs', { taskId });
        for (const { json } of [created, listed]) expect(json).toMatch(/"credentials": ?"\*{5}"/);
        await expect(
          call('CreateTaskPushNotificationConfig', { ...config, taskId, token: '*****' }),
        ).rejects.toMatchObject({ code: 'masked-secret' });
      }
    }
    expect(searchFolder(lens.home, ['q7#zX'])).toEqual([]);
  });
});

describe('origins', () => {
  const request = (url: string) => ({ method: 'GET', url, headers: [], body: new Uint8Array() });
  const bearer = { type: 'bearer', token: TOKEN } as const;

  test.each([
    ['https://a.test', 'https://a.test:8443/rpc', true],
    ['http://localhost:1', 'http://127.0.0.1:2/rpc', true],
    ['http://a.test', 'https://a.test/rpc', true],
    ['/cards/agent.json', 'http://[::1]:2/rpc', true],
    ['https://a.test', 'https://b.a.test/rpc', false],
    ['https://a.test', 'http://a.test/rpc', false],
    ['https://a.test', 'https://localhost/rpc', false],
    ['/cards/agent.json', 'https://a.test/rpc', false],
  ])('the credentials of %s may go to %s unasked: %s', async (agent, url, unasked) => {
    const codeOf = (more: object) =>
      lens.core.access.prepare({ agent, request: request(url), ...more }).then(
        () => 'sent',
        ({ code }) => code,
      );
    const expected = unasked ? 'sent' : 'origin-consent';
    expect(await codeOf({ auth: bearer })).toBe(expected);
    expect(await codeOf({ customHeaders: [['X-Team', 'blue']] })).toBe(expected);
    expect(await codeOf({ customHeaders: [['A2A-Version', '1.0']] })).toBe('sent');
    expect(await codeOf({ auth: bearer, allowOrigins: [new URL(url).origin] })).toBe('sent');
  });

  test("a client's secret does not go to a token endpoint on another host unasked", async () => {
    const before = provider.grants.length;
    const auth = { type: 'clientCredentials', ...SERVICE, tokenUrl: `${provider.url}/token` } as const;
    const preparing = lens.core.access.prepare({
      agent: 'https://a.test',
      request: request('https://a.test/rpc'),
      auth,
    });
    await expect(preparing).rejects.toMatchObject({ code: 'origin-consent', details: { origin: provider.url } });
    expect(provider.grants).toHaveLength(before);
  });
});

test('a draft with a credential is stored sealed, and a mask is never sent in its place', async () => {
  const address = await addressOf(startSdkAgent());
  const draft = JSON.stringify({ headers: [['Authorization', 'Bearer never-sent-8841']] });
  const sealed = await lens.core.secrets.seal(draft);
  expect(sealed).not.toContain('never-sent');
  expect(await lens.core.secrets.unseal(sealed)).toBe(draft);
  const { headers } = JSON.parse(await lens.core.secrets.unseal(sealed.replace(/:[^:]+/, ':AAAA')));
  await expect(lens.send(address, { headers })).rejects.toMatchObject({ code: 'masked-secret' });
});

test('after a restart, a saved secret that is pasted into a draft is recognised', async () => {
  const address = await addressOf(startSdkAgent());
  await lens.auth.save({ address, id: 'by hand', credential: { type: 'bearer', token: TOKEN } });
  const restarted = testCore({ home: lens.home, workspace: true });
  expect(await restarted.secrets.seal(`try ${TOKEN}`)).toMatch(/try \*+$/);
});

test('the search of the data folder can find what is there', async () => {
  await lens.send(await addressOf(startSdkAgent()), {}, 'no secret: juniper-5530');
  expect(searchFolder(lens.home, ['juniper-5530'])).not.toEqual([]);
});
