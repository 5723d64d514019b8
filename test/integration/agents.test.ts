import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { handlers } from '../../electron/agents/agents-handlers';
import { CARD_PATH, LEGACY_CARD_PATH } from '../../shared/card/address';
import { card03, card10, createSigner, rpcAt, SKILL, startSite, type Page } from '../support/cards';
import { callAgent, closing, scratchFolder, testCore } from '../support/core';
import { startGuardedAgent, UNKNOWN_CALLER } from '../support/guarded-agent';
import { task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { startSdkAgent } from '../support/sdk-agent';
import { searchFolder } from '../support/search-folder';

async function setUp(host?: string) {
  const core = testCore();
  return { core, agents: handlers(core), site: closing(await startSite(host)) };
}
const rulesOf = ({ findings }: { findings: { rule: string }[] }) => findings.map(({ rule }) => rule);

describe('discovery', () => {
  test.each(['127.0.0.1', '::1'])('takes every way of typing an agent that listens on %s', async (host) => {
    const { agents, site } = await setUp(host);
    site.pages[CARD_PATH] = { body: card10(rpcAt(`${site.url}/a2a/rpc`)) };
    site.pages[`/bay${CARD_PATH}`] = { body: card10({ name: 'Bay' }) };
    site.pages['/cards/reef'] = { body: card10({ name: 'Reef' }) };
    const nameAt = async (address: string) => (await agents.connect({ address })).name;
    for (const typed of [`localhost:${site.port}`, ` ${site.url}/ `, site.url + CARD_PATH, `${site.url}/a2a/rpc`]) {
      expect(await nameAt(typed)).toBe('Tide Clock');
    }
    expect(await nameAt(`${site.url}/bay/`)).toBe('Bay');
    expect(await nameAt(`${site.url}/cards/reef`)).toBe('Reef');
    await expect(nameAt(`${site.url}/bai`)).rejects.toThrow(`There is no agent card at ${site.url}/bai${CARD_PATH}`);
    expect(await agents.list()).toHaveLength(5);
  });

  test('falls back to agent.json', async () => {
    const { agents, site } = await setUp();
    site.pages[LEGACY_CARD_PATH] = { body: card03({ protocolVersion: '0.2.6' }) };
    const { address, generation } = await agents.connect({ address: site.url });
    expect(generation).toBe('0.2');
    expect(rulesOf(await agents.view({ address }))).toEqual(['card/legacy-path']);
  });

  test.each<[Page, RegExp]>([
    [{ status: 404 }, /no agent card at .* 404 Not Found/],
    [{ body: '<!doctype html><title>Harbour</title>' }, /is an HTML page \("Harbour"\), not JSON/],
    [{ status: 401 }, /needs credentials \(401/],
    [{ status: 502, body: 'upstream is down' }, /status 502 .*upstream is down/],
    [{ body: '{"name": "cut' }, /is not valid JSON/],
    [{ body: { status: 'ok' } }, /JSON but not an agent card/],
    [{ body: 'x'.repeat(4_000_001) }, /limit|larger/],
  ])('names the cause when there is no card (%#)', async (page, cause) => {
    const { agents, site } = await setUp();
    site.pages[CARD_PATH] = page;
    await expect(agents.connect({ address: site.url })).rejects.toThrow(cause);
    expect(await agents.list()).toEqual([]);
  });

  test('names a refused connection, and TLS spoken to a plain port', async () => {
    const { agents, site } = await setUp();
    await expect(agents.connect({ address: `https://127.0.0.1:${site.port}` })).rejects.toThrow(/TLS|plain HTTP/);
    site.close();
    await expect(agents.connect({ address: site.url })).rejects.toThrow(/refused/);
  });

  test('reads a file with a byte-order mark, and pasted JSON', async () => {
    const { agents } = await setUp();
    const path = join(scratchFolder(), 'my card.json');
    writeFileSync(path, `\ufeff${JSON.stringify(card10(), null, 2).replaceAll('\n', '\r\n')}`);
    expect(await agents.connect({ address: path })).toMatchObject({ address: path, name: 'Tide Clock' });
    const { address } = await agents.connect({ address: `\n${JSON.stringify(card03())}` });
    expect((await agents.view({ address })).agent.generation).toBe('0.3');
  });

  test('lists a catalogue without contacting its agents, and keeps a served one away from files', async () => {
    const { agents, site } = await setUp();
    site.pages['/all.json'] = {
      body: [card10(), 'bay.json', { name: 'Reef', url: `${site.url}/reef` }, 'file:///etc/card.json', 7],
    };
    const address = `${site.url}/all.json`;
    await expect(agents.connect({ address })).rejects.toMatchObject({ code: 'catalogue' });
    const [first, ...others] = await agents.catalogue({ address });
    expect(others.map(({ input }) => input)).toEqual([
      `${site.url}/bay.json`,
      `${site.url}/reef`,
      undefined,
      undefined,
    ]);
    expect((await agents.connect({ address: first!.input! })).name).toBe('Tide Clock');
    expect(site.requests.map(({ url }) => url)).toEqual(['/all.json', '/all.json']);
  });
});

describe('caching', () => {
  test('calls honour max-age, a refresh is conditional, and a forced one is not', async () => {
    const { core, agents, site } = await setUp();
    const address = site.url;
    site.pages[CARD_PATH] = { body: card10(), headers: { 'cache-control': 'max-age=600', etag: '"a"' } };
    await agents.connect({ address });
    await core.agents.resolve(address);
    expect(site.requests).toHaveLength(1);
    await agents.refresh({ address });
    expect((await agents.view({ address })).served).toMatchObject({ status: 304, etag: '"a"', freshFor: 600 });
    await agents.refresh({ address, force: true });
    await testCore({ home: core.home }).agents.resolve(address);
    expect(site.requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, '"a"', undefined, '"a"']);
  });

  test('a change is noticed, and the card before it is kept', async () => {
    const { core, agents, site } = await setUp();
    const headers = { 'cache-control': 'no-cache' };
    site.pages[CARD_PATH] = { body: card10(), headers };
    const { address, card } = await agents.connect({ address: site.url });
    site.pages[CARD_PATH] = { body: card10({ name: 'Moon Clock' }), headers };
    expect((await core.agents.resolve(address)).name).toBe('Moon Clock');
    await agents.refresh({ address });
    expect((await agents.view({ address })).previous?.text).toBe(card);
  });
});

test('an override sends calls to where the card came from, and outlasts a restart', async () => {
  const card = (usual: any) => ({ ...usual, ...rpcAt('http://[::]:1/rpc') });
  const agent = closing(await startScriptedAgent((call) => call.events(task('completed')) ?? call.end(), { card }));
  const { core, agents } = await setUp();
  const { address } = await agents.connect({ address: agent.url });
  expect((await agents.view({ address })).findings).toMatchObject([{ rule: 'card/wildcard-host' }]);
  await agents.setOverrides({ address, overrides: { 'http://[::]:1/rpc': `${agent.url}/rpc` } });
  await core.close();
  expect((await callAgent(testCore({ home: core.home }), { agent: address })).outcome.ok).toBe(true);
});

test('a binding that works without being listed is a finding of the call', async () => {
  const card = (usual: any) => ({ ...usual, supportedInterfaces: usual.supportedInterfaces.slice(0, 1) });
  const { url } = closing(await startScriptedAgent((call) => call.events(task('completed')) ?? call.end(), { card }));
  const core = testCore();
  expect((await callAgent(core, { agent: url })).rules).not.toContain('card/undeclared-binding');
  expect((await callAgent(core, { agent: url, binding: 'rest', url: `${url}/rest` })).rules).toContain(
    'card/undeclared-binding',
  );
});

test('a server that has a card for each version is usable by both', async () => {
  const { agents } = await setUp();
  const { address } = await agents.connect({ address: closing(await startSdkAgent()).url });
  expect(await agents.view({ address })).toMatchObject({
    findings: [],
    clients: [{ usable: 'yes' }, { usable: 'yes' }],
  });
});

describe('what a card names', () => {
  test('keys come unasked from its own origin, and can then be trusted for this agent alone', async () => {
    const { agents, site } = await setUp();
    const { key, sign } = await createSigner();
    site.pages['/keys'] = { body: { keys: [key] } };
    site.pages[CARD_PATH] = site.pages['/twin.json'] = { body: await sign(card10(), { jku: `${site.url}/keys` }) };
    const verdictAt = async (address: string) => (await agents.view({ address })).signatures[0]!.verdict;
    await agents.connect({ address: site.url });
    expect(await verdictAt(site.url)).toBe('intact');
    await agents.trustKeys({ text: JSON.stringify(key), agent: site.url });
    expect(await verdictAt(site.url)).toBe('trusted');
    expect(await verdictAt((await agents.connect({ address: `${site.url}/twin.json` })).address)).toBe('intact');
    await agents.distrustKey((await agents.trustedKeys())[0]!);
    expect(await verdictAt(site.url)).toBe('intact');
  });

  test.each(['named', 'redirected to'])(
    'keys and an icon on another origin that is %s wait until the user asks',
    async (how) => {
      const { agents, site } = await setUp();
      const other = closing(await startSite());
      const { key, sign } = await createSigner();
      other.pages['/keys'] = { body: { keys: [key] } };
      other.pages['/icon'] = { body: '<svg/>', headers: { 'content-type': 'image/svg+xml' } };
      for (const path of ['/keys', '/icon'])
        site.pages[path] = { status: 302, headers: { location: other.url + path } };
      const base = how === 'named' ? other.url : site.url;
      site.pages[CARD_PATH] = { body: await sign(card10({ iconUrl: `${base}/icon` }), { jku: `${base}/keys` }) };
      const { address } = await agents.connect({ address: site.url });
      expect((await agents.view({ address })).signatures[0]!.verdict).toBe('key-unavailable');
      await Promise.allSettled([agents.icon({ address })]);
      expect(other.requests).toEqual([]);
      await agents.fetchKeys({ address, jku: `${base}/keys` });
      expect((await agents.view({ address })).signatures[0]!.verdict).toBe('intact');
      expect(await agents.icon({ address, asked: true })).toMatch(/^data:image\/svg\+xml;base64,/);
    },
  );
});

test('a secret in a card or its URL is reported, is checked unmasked, and never reaches the disk', async () => {
  const { core, agents, site } = await setUp();
  const secret = 'k7Hq20-harbour-master';
  const { key, sign } = await createSigner();
  const body = await sign(card10({ description: `Call with ${secret}.` }));
  site.pages['/card.json'] = (_headers, url) => (url.endsWith(secret) ? { body } : { status: 401 });
  await agents.trustKeys({ text: JSON.stringify(key) });
  const { address } = await agents.connect({ address: `${site.url}/card.json?api_key=${secret}` });
  expect(address).toBe(`${site.url}/card.json`);
  await agents.refresh({ address });
  expect(await agents.view({ address })).toMatchObject({
    signatures: [{ verdict: 'trusted' }],
    findings: [{ rule: 'card/secret-exposed' }],
  });
  await core.close();
  expect(await searchFolder(core.home, [secret])).toEqual([]);
  const later = await handlers(testCore({ home: core.home })).view({ address });
  expect(rulesOf(later)).not.toContain('signature/invalid');
});

describe('the extended card', () => {
  const extendedCard = { skills: [SKILL, { ...SKILL, id: 'moorings', inputModes: ['text'] }] };

  test.each([
    ['jsonrpc', '1.0'],
    ['grpc', '1.0'],
    ['jsonrpc', '0.3'],
    ['rest', '0.3'],
  ] as const)('is fetched and checked on %s %s', async (binding, version) => {
    const { agents } = await setUp();
    const agent = closing(await startSdkAgent({ extendedCard, bindings: [binding], versions: [version] }));
    const { address } = await agents.connect({ address: agent.url });
    await agents.fetchExtended({ address });
    const { extended } = await agents.view({ address });
    expect(JSON.parse(extended!.text).skills).toHaveLength(2);
    expect(rulesOf(extended!)).toEqual(['card/mode-not-media-type']);
  });

  test('says when sign-in is needed', async () => {
    const { agents } = await setUp();
    const { url } = closing(await startGuardedAgent(() => UNKNOWN_CALLER, { extendedCard }));
    await agents.connect({ address: url });
    await expect(agents.fetchExtended({ address: url })).rejects.toMatchObject({ code: 'unauthorized' });
  });

  test('of a 0.2 agent is a plain document', async () => {
    const { agents, site } = await setUp();
    const card = card03({ url: `${site.url}/rpc`, protocolVersion: '0.2.5', supportsAuthenticatedExtendedCard: true });
    site.pages[LEGACY_CARD_PATH] = { body: card };
    site.pages['/agent/authenticatedExtendedCard'] = { body: { ...card, name: 'Full' } };
    const { address } = await agents.connect({ address: site.url });
    await agents.fetchExtended({ address });
    expect((await agents.view({ address })).extended?.text).toContain('Full');
  });
});
