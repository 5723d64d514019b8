import { expect, test } from 'vitest';
import { handlers as agentHandlers } from '../../electron/agents/agents-handlers';
import { handlers as callHandlers } from '../../electron/calls/calls-handlers';
import { handlers as recordingHandlers } from '../../electron/recorder/recordings-handlers';
import { CARD_PATH } from '../../shared/card/address';
import { snippetFor } from '../../shared/snippets/snippet-for';
import { card10, rpcAt, startSite } from '../support/cards';
import { runCli } from '../support/cli';
import { callAgent, closing, requestOf, scratchFolder, testCore } from '../support/core';
import { task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { searchFolder } from '../support/search-folder';

const SECRET = 'gannet-Skerry-4410-wq';
const COMPLETED = { body: { jsonrpc: '2.0', id: 1, result: task('completed') } };
const bearer = { type: 'bearer', token: SECRET } as const;

async function startAgent(card: object = {}, headers = {}) {
  const site = closing(await startSite());
  site.pages[CARD_PATH] = { headers, body: card10({ ...rpcAt(`${site.url}/rpc`), capabilities: {}, ...card }) };
  site.pages['/rpc'] = COMPLETED;
  return site;
}

test.each(['api_key', 'code'])(
  '?%s= in the address goes with its calls, for one run, and is never stored',
  async (name) => {
    const site = await startAgent();
    const home = scratchFolder();
    const keyed = await runCli(['send', `${site.url}?${name}=${SECRET}`, 'hi'], { home });
    expect([keyed.status, keyed.stderr]).toEqual([0, '']);
    expect(keyed.stdout).not.toContain(SECRET);
    expect(searchFolder(home, [SECRET])).toEqual([]);
    expect((await runCli(['send', site.url, 'hi'], { home })).status).toBe(0);
    const query = `?${name}=${SECRET}`;
    expect(site.requests.map(({ url }) => url)).toEqual([CARD_PATH + query, `/rpc${query}`, CARD_PATH, '/rpc']);
  },
);

test('a key in the address stays on its origin, and an agent whose key is lost can still be asked', async () => {
  const elsewhere = await startAgent();
  const site = await startAgent(rpcAt(`${elsewhere.url}/rpc`));
  const core = testCore({ workspace: true });
  await callAgent(core, { agent: `${site.url}?api_key=${SECRET}`, operation: 'SendMessage' });
  expect(elsewhere.requests.map(({ url }) => url)).toEqual(['/rpc']);

  await core.agents.store.update(site.url, { typedUrl: `${site.url}?api_key=********` });
  await testCore({ home: core.home }).agents.refresh(site.url);
  expect(site.requests.at(-1)!.url).toBe(CARD_PATH);
});

test('a resent message holds its secret again or is refused, and stars of its own go out as they are', async () => {
  const server = closing(await startScriptedAgent(({ result }) => result(task('completed'))));
  const asked = { agent: server.url, operation: 'SendMessage', auth: bearer, allowSecretInMessage: true } as const;
  const core = testCore({ workspace: true });
  const calls = callHandlers(core);
  for (const text of [`the key is ${SECRET}`, 'a rule: ************']) {
    const { recordingId, exchange } = await callAgent(core, { ...asked, text });
    await expect.poll(() => core.recorder.getDocument('request', `${recordingId}/${exchange}`)).toBeDefined();
    await core.calls.run(await calls.recall({ recordingId, exchange }));
    expect(server.calls.at(-1)!.params.message.parts).toEqual([{ text }]);
  }

  // A command keeps nothing but the masked recording.
  const { recordingId, exchange } = await callAgent(testCore({ home: core.home }), { ...asked, text: SECRET });
  await expect(core.calls.run(await calls.recall({ recordingId, exchange }))).rejects.toMatchObject({
    code: 'masked-secret',
  });
  expect(searchFolder(core.home, [SECRET])).toEqual([]);
});

test("Copy as names a saved sign-in's query key", async () => {
  const { url: agent } = await startAgent();
  const core = testCore();
  await core.access.profiles.save(agent, 'key', { type: 'apiKey', in: 'query', name: 'door', value: SECRET });
  expect((await core.agents.resolve(agent)).cardUrl).toBe(agent + CARD_PATH);
  const copy = async (language: 'curl' | 'grpcurl' | 'a2a-lens') => {
    const request = requestOf({ agent, url: `${agent}/rpc`, binding: language === 'grpcurl' ? 'grpc' : 'jsonrpc' });
    return snippetFor(language, request, await callHandlers(core).preview(request));
  };
  expect(await copy('curl')).toMatch(/rpc\?door=\W*A2A_DOOR/);
  expect(await copy('grpcurl')).toMatch(/door: \W*A2A_DOOR/);
  expect(await copy('a2a-lens')).toContain('--api-key-env A2A_DOOR --api-key-in query:door');
});

test("a part's URL gets the sign-in on the agent's own origin only, and is not fetched with a mask in it", async () => {
  const [site, elsewhere] = [await startAgent(), await startAgent()];
  site.pages['/chart'] = elsewhere.pages['/chart'] = { body: 'chart' };
  site.pages['/moved'] = { status: 302, headers: { location: `${elsewhere.url}/chart` } };
  const core = testCore();
  await core.access.profiles.save(site.url, 'token', bearer);
  const { recordingId } = await callAgent(core, { agent: site.url, operation: 'SendMessage' });
  const download = (url: string) => recordingHandlers(core).download({ recordingId, url });
  for (const url of [`${site.url}/chart`, `${site.url}/moved`, `${elsewhere.url}/chart`]) await download(url);
  await expect(download(`${elsewhere.url}/chart?sig=********`)).rejects.toMatchObject({ code: 'masked-secret' });
  expect(site.requests.at(-2)).toMatchObject({ url: '/chart', headers: { authorization: `Bearer ${SECRET}` } });
  expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test('calls go by the extended card from sign-in until sign-out', async () => {
  const site = await startAgent({ capabilities: { extendedAgentCard: true } });
  const extended = card10(rpcAt(`${site.url}/members`));
  site.pages['/rpc'] = { body: { jsonrpc: '2.0', id: 1, result: extended } };
  const core = testCore({ workspace: true });
  const agents = agentHandlers(core);
  await agents.connect({ address: site.url });
  const target = async () => (await core.agents.resolve(site.url)).endpoints[0]!.url;
  await core.access.profiles.save(site.url, 'token', bearer);
  await expect.poll(target).toBe(`${site.url}/members`);
  expect(await agents.list(undefined)).toMatchObject([{ streaming: true }]);
  await core.access.profiles.remove(site.url, 'token');
  await expect.poll(target).toBe(`${site.url}/rpc`);
});

test('a no-store card is neither revalidated nor used when its server fails', async () => {
  const site = await startAgent({}, { 'cache-control': 'no-store', etag: '"1"' });
  const core = testCore();
  await agentHandlers(core).connect({ address: site.url });
  await core.agents.resolve(site.url);
  expect(site.requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, undefined]);
  site.pages[CARD_PATH] = { status: 500 };
  await expect(core.agents.resolve(site.url)).rejects.toThrow(/status 500/);
});

test('a token is taken from a provider that bends the format, and is used while its renewal fails', async () => {
  const site = await startAgent();
  const body = {
    access_token: SECRET,
    token_type: 'BearerToken',
    scope: ['a'],
    refresh_token: null,
    expires_in: '600',
  };
  site.pages['/token'] = { status: 201, body };
  const core = testCore();
  const client = { clientId: 'kiln', clientSecret: 'tern-Lagoon-8812', tokenUrl: `${site.url}/token` };
  const asked = { agent: site.url, operation: 'SendMessage' } as const;
  await callAgent(core, { ...asked, auth: { type: 'clientCredentials', ...client } });
  expect(site.requests.at(-1)).toMatchObject({ url: '/rpc', headers: { authorization: `Bearer ${SECRET}` } });

  site.pages['/token'] = { status: 503 };
  const tokens = { access: 'nearly-Spent-7731', obtainedAt: 0, expiresAt: Date.now() + 50_000 };
  await core.access.profiles.save(site.url, 'm2m', {
    type: 'oauth',
    grant: 'clientCredentials',
    scopes: [],
    ...client,
    tokens,
  });
  await callAgent(core, asked);
  expect(site.requests.slice(-2)).toMatchObject([
    { url: '/token' },
    { headers: { authorization: `Bearer ${tokens.access}` } },
  ]);
});
