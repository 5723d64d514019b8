import { Server, type AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listenForRedirect } from '../../electron/auth/redirect-listener';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import { startStandIn } from '../../electron/relay/stand-in';
import { CARD_PATH } from '../../shared/card/address';
import { card10, rpcAt, startSite } from '../support/cards';
import { runCli } from '../support/cli';
import { callAgent, closing, testCore } from '../support/core';
import { artifact, artifactTexts, task } from '../support/payloads';
import { startProxy } from '../support/proxy';
import { startScriptedAgent } from '../support/scripted-agent';
import { searchFolder } from '../support/search-folder';

const SECRET = 'curlew-Saltmarsh-9046';

test('the demo agent, the webhook receiver, the sign-in redirect and the server of taps and replays listen on loopback', async () => {
  const listen = vi.spyOn(Server.prototype, 'listen');
  onTestFinished(() => listen.mockRestore());
  closing(await startDemoAgent());
  closing(await listenForRedirect('state', 0, new AbortController().signal));
  closing(await startStandIn(0, async () => {}));
  await testCore().webhook.open('http://127.0.0.1', 'recording');
  const bound = (listen.mock.contexts as Server[]).flatMap(
    (server) => (server.address() as AddressInfo)?.address ?? [],
  );
  expect(bound.length).toBeGreaterThanOrEqual(5);
  expect(bound.filter((address) => !['127.0.0.1', '::1'].includes(address))).toEqual([]);
});

test('a credential reaches another host that a card names only with --allow-origin', async () => {
  const [site, proxy] = [closing(await startSite()), closing(await startProxy())];
  // The proxy leads every name to loopback.
  const other = `http://other.invalid:${site.port}`;
  site.pages[CARD_PATH] = { body: card10({ ...rpcAt(`${other}/rpc`), capabilities: {} }) };
  site.pages['/rpc'] = { body: { jsonrpc: '2.0', id: 1, result: task('completed') } };
  const args = ['send', site.url, 'hi', '--json', '--proxy', proxy.url, '--bearer-env', 'TOKEN'];
  const env = { TOKEN: SECRET, no_proxy: '', NO_PROXY: '' };
  expect((await runCli(args, { env })).json.error.name).toBe('OriginConsentError');
  expect(site.requests.map(({ url }) => url)).toEqual([CARD_PATH]);
  expect((await runCli([...args, '--allow-origin', other], { env })).status).toBe(0);
  expect(site.requests.at(-1)).toMatchObject({ url: '/rpc', headers: { authorization: `Bearer ${SECRET}` } });
});

test('a secret in a compressed reply is masked, and a short password is masked in its own field only', async () => {
  const reply = task('completed', { artifacts: [artifact(`a test of ${SECRET}`)] });
  const server = closing(
    await startScriptedAgent(({ response }) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(JSON.stringify(reply))),
    ),
  );
  const core = testCore();
  const { json, recordingId } = await callAgent(core, {
    agent: server.url,
    binding: 'rest',
    operation: 'SendMessage',
    headers: [['X-Api-Key', SECRET]],
    auth: { type: 'basic', username: 'ann', password: 'test' },
  });
  expect(artifactTexts(json)).toEqual([`a test of ${'*'.repeat(SECRET.length)}`]);
  expect(JSON.stringify(await core.recorder.exchanges(recordingId, 0, 1))).toMatch(/"Basic \*+"/);
  expect(searchFolder(core.home, [SECRET, btoa('ann:test')])).toEqual([]);
});
