import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CARD_PATH } from '../../shared/card/address';
import { card03, card10, createSigner, rpcAt, startSite } from '../support/cards';
import { runCli } from '../support/cli';
import { closing, scratchFolder } from '../support/core';
import { startSdkAgent } from '../support/sdk-agent';

function fileWith(content: unknown): string {
  const path = join(scratchFolder(), 'file.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

test('prints a 0.3 card in 1.0 JSON', async () => {
  const site = closing(await startSite());
  site.pages[CARD_PATH] = { body: card03() };
  const { status, json } = await runCli(['card', `localhost:${site.port}`, '--json']);
  expect(status).toBe(0);
  expect(json).toMatchObject({
    card: card10(rpcAt('https://tides.example/a2a', { protocolVersion: '0.3' })),
    signatures: [],
    findings: [],
  });
});

test('verifies with a key file, and exits with 1 once the card is changed', async () => {
  const { key, sign } = await createSigner('EdDSA');
  const card = await sign(card10());
  const check = (content: object) => runCli(['card', fileWith(content), '--jwks', fileWith({ keys: [key] }), '--json']);
  const [good, bad] = await Promise.all([check(card), check({ ...card, version: '9' })]);
  expect([good.status, good.json.signatures]).toMatchObject([0, [{ kid: 'harbour-1', verified: true }]]);
  expect([bad.status, bad.json.signatures, bad.json.findings]).toMatchObject([
    1,
    [{ verified: false }],
    [{ rule: 'signature/invalid', pointer: '/signatures/0' }],
  ]);
});

test('exits with 1 when there is no card, and with 2 when a file cannot be read', async () => {
  const site = closing(await startSite());
  const [missing, unreadable] = await Promise.all([
    runCli(['card', site.url, '--json']),
    runCli(['card', fileWith('{"name":')]),
  ]);
  expect([missing.status, missing.json.findings]).toMatchObject([1, [{ rule: 'card/unavailable' }]]);
  expect(missing.json.error.message).toMatch('404');
  expect([unreadable.status, unreadable.stderr]).toEqual([2, expect.stringContaining('is not valid JSON')]);
});

test('shows what a gateway rewrote, saves an override, and keeps a card’s text inert', async () => {
  const [direct, gateway] = [closing(await startSite()), closing(await startSite())];
  const home = scratchFolder();
  const description = 'Plain\u001b[2J\nNo findings.';
  direct.pages[CARD_PATH] = { body: card10({ description, ...rpcAt(`${direct.url}/inner/`) }) };
  gateway.pages[`/bay${CARD_PATH}`] = { body: card10({ description, ...rpcAt('http://0.0.0.0:1/bay/inner/') }) };
  const first = await runCli(['card', `${gateway.url}/bay`, '--diff', direct.url, '--calls-go-to', 'origin'], { home });
  expect(first.stdout).toContain(
    `changed /supportedInterfaces/0/url  "${direct.url}/inner/" → "http://0.0.0.0:1/bay/inner/"`,
  );
  expect(first.stdout).toContain('Plain\\u{1b}[2J No findings.');

  gateway.pages[`/bay${CARD_PATH}`] = { body: card10(rpcAt('http://0.0.0.0:1/bay/inner/')) };
  const { stdout } = await runCli(['card', `${gateway.url}/bay`], { home });
  expect(stdout).toContain(`Calls go to   ${gateway.url}/bay/inner/`);
  expect(stdout).toContain('its version is still 2.1.0');
});

test('warns before sending to a JSON-RPC URL that ends in a REST operation', async () => {
  const site = closing(await startSite());
  site.pages[CARD_PATH] = { body: card03({ url: `${site.url}/v1/message:stream` }) };
  expect((await runCli(['send', site.url, 'hello'])).stderr).toContain('The JSON-RPC URL ends in /v1/message:stream');
});

test('the card for 0.3 clients is checked as 0.3, and is not taken for a change', async () => {
  const card = { securitySchemes: { staff: { httpAuthSecurityScheme: { scheme: 'Bearer' } } } };
  const { url } = closing(await startSdkAgent({ card }));
  const home = scratchFolder();
  const legacy = (await runCli(['card', url, '--json', '--protocol', '0.3'], { home })).json;
  expect(legacy).toMatchObject({
    findings: [{ rule: 'card/main-interface-unlisted' }],
    clients: [{ version: '0.3', usable: 'yes' }],
  });
  expect((await runCli(['card', url, '--json'], { home })).json).not.toHaveProperty('changes');
});
