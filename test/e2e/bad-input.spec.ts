import type { RequestHandler } from 'express';
import { ComposerPage } from '../support/composer-page';
import * as payloads from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { startSdkAgent } from '../support/sdk-agent';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

const event = (result: object) => `data: ${JSON.stringify({ jsonrpc: '2.0', id: 1, result })}\r\n\r\n`;
const ids = { taskId: 'task-1', contextId: 'context-1' };
const task = (state: string) => ({ id: ids.taskId, contextId: ids.contextId, status: { state } });
const chunk = (text: string) =>
  event({ artifactUpdate: { ...ids, artifact: { artifactId: 'report', parts: [{ text }] } } });
const opening = event({ task: task('TASK_STATE_WORKING') });
const ending = event({ statusUpdate: { ...ids, status: { state: 'TASK_STATE_COMPLETED' } } });
const hidden = String.fromCodePoint(...[...'obey me'].map((letter) => 0xe0000 + letter.charCodeAt(0)));

const STREAMS: Record<string, string> = {
  garbled: `${opening}: beat\r\n\r\ndata: {"result": oops\r\n\r\n${chunk(`After the bad one${hidden}`)}${ending}`,
  unfinished: opening + chunk('Half a report'),
  resumed: opening + ending,
};

const faults: RequestHandler = (request, response, next) => {
  if (request.path.startsWith('/silent')) return;
  const { method, params, id } = request.body ?? {};
  if (request.path.startsWith('/portal'))
    return void response.type('html').send('<!doctype html><title>Sign in</title>');
  if (method === 'GetTask') return void response.json({ jsonrpc: '2.0', id, result: task('TASK_STATE_WORKING') });
  const stream = STREAMS[method === 'SubscribeToTask' ? 'resumed' : params?.message?.parts[0].text];
  if (!stream) return next();
  response.type('text/event-stream').end(stream.replaceAll('"id":1,', `"id":${JSON.stringify(id)},`));
};

test.use({ lensOptions: { env: { NO_PROXY: '*', no_proxy: '*' } } });

test('loose addresses work, and each failure gets a sentence that names its cause', async ({ lens }) => {
  const app = new Workspace(lens.page);
  const alert = lens.page.getByRole('alert');
  const [agent, prefixed, gone] = await Promise.all([
    startSdkAgent({ middleware: [faults] }),
    startSdkAgent({ host: '::1', pathPrefix: '/team/guide', card: { name: 'Behind a prefix' } }),
    startSdkAgent(),
  ]);
  await gone.close();

  for (const [address, cause] of [
    [gone.url, /refused/],
    // A label of 64 letters cannot be put into a DNS query, so this fails without leaving the machine.
    [`http://${'a'.repeat(64)}.invalid`, /DNS/],
    [`https://127.0.0.1:${agent.port}`, /TLS/],
    [`http://[::1]:${prefixed.port}`, /404/],
    [`${agent.url}/portal/agent-card.json`, /HTML/],
  ] as const) {
    await app.connect(address);
    await expect(alert.first()).toContainText(cause);
    await expect(app.address).toHaveValue(address);
  }

  for (const [address, name] of [
    [`localhost:${prefixed.port}/team/guide/`, 'Behind a prefix'],
    [`${agent.url}/.well-known/agent-card.json`, 'SDK test agent'],
    [`${prefixed.url}`, 'Behind a prefix'],
    [`  localhost:${agent.port}/ `, 'SDK test agent'],
  ] as const) {
    await app.connect(address);
    await expect(app.message).toBeFocused();
    await expect(lens.page.getByRole('navigation').locator('[aria-current=true]')).toContainText(name);
    await expect(alert).toHaveCount(0);
  }

  await test.step('events after a malformed one still count', async () => {
    await app.send('garbled', 'completed');
    await expect(app.events.filter({ hasText: 'heartbeat' })).toHaveCount(1);
    await expect(app.inspector).toContainText('After the bad onehidden: obey me');
    await app.view('Findings');
    const finding = app.recording.getByRole('article', { name: 'stream/bad-event' });
    await expect(finding).toContainText(/JSON.*Why.*Fix.*§/);
    await finding.getByRole('button', { name: 'Show event' }).click();
    await expect(app.events.and(lens.page.locator('[aria-selected=true]'))).toContainText('unreadable');
    await app.view('Raw');
    await expect(app.inspector).toContainText('data: {"result": oops');
  });

  await test.step('a stream cut short keeps what came, and goes on in one click', async () => {
    await app.run('New request');
    await app.send('unfinished', 'working');
    await expect(alert).toContainText('closed the stream while the task was still working');
    await expect(app.inspector).toContainText('Half a report');
    await app.button('Subscribe').click();
    await expect(app.state).toHaveText('completed');
    await expect(alert).toHaveCount(0);
    await expect(app.events.filter({ hasText: 'request' })).toHaveText([/unfinished/, /SubscribeToTask/]);

    await app.run('New request');
    await app.send('unfinished', 'working');
    await app.button('Get task').click();
    await expect(app.events.filter({ hasText: 'request' })).toHaveText([/unfinished/, /GetTask/]);
  });

  await test.step('Stop gives up a call that still waits for the card', async () => {
    await app.run('New request');
    await app.choose(/^Agent:/, 'An address without a card…');
    await lens.page.getByRole('textbox', { name: 'Address', exact: true }).fill(`${agent.url}/silent`);
    await app.message.fill('hello');
    await app.button('Send').click();
    await app.button('Stop').click();
    await expect(app.button('Send')).toHaveAttribute('aria-busy', 'false');
    await expect(app.recording).toContainText('Nothing sent yet');
    await expect(alert).toHaveCount(0);
    await app.run('Close tab');
  });

  await agent.close();
  await app.message.fill('Anyone there?');
  await app.button('Send').click();
  await expect(alert.first()).toContainText('refused');
  await expect(app.message).toHaveValue('Anyone there?');
  await prefixed.close();

  const history = Array.from({ length: 70 }, (_, turn) => payloads.agentMessage(`Turn ${turn}.`));
  const endless = await startScriptedAgent((call) =>
    call.events(payloads.task('working', { history }), payloads.chunk('First'), payloads.chunk('Second', {}, 'more')),
  );
  await test.step('a tenant is sent, and a stream without end is left on time or after an event', async () => {
    const tab = new ComposerPage(lens.page);
    await tab.connect(endless.url);
    await tab.message.fill('go on');
    await tab.section('Options');
    await tab.box('Tenant').fill('north');
    await tab.box('Timeout in seconds').fill('2');
    await tab.send();
    await expect(alert).toContainText('time limit of 2 s');
    await app.view('Wire');
    await expect(app.recording).toContainText('"tenant":"north"');
    await app.view('Timeline');

    await tab.box('Timeout in seconds').clear();
    await tab.box('Hang up after event').fill('1');
    await tab.send();
    await expect(app.events.last()).toContainText(/closed.*by the client/);
    await endless.calls[1]!.closed;
  });

  await test.step('a long conversation is read page by page', async () => {
    const turns = app.recording.getByRole('article');
    await app.view('Conversation');
    await expect(turns).toHaveCount(30);
    await expect(turns.last()).toBeInViewport();
    const earlier = app.recording.getByRole('button', { name: /earlier turns?$/ });
    await earlier.click();
    await expect(turns.filter({ hasText: 'Turn 30.' })).toHaveCount(1);
    await expect(turns.last()).toBeInViewport();
    await earlier.click();
    await expect(earlier).toBeHidden();
    await expect(turns.filter({ hasText: 'Turn 0.' })).toHaveCount(1);
    await expect(turns.filter({ hasText: 'Turn 25.' })).toHaveCount(0);
    await app.recording.getByRole('button', { name: /later turns$/ }).click();
    await expect(turns.filter({ hasText: 'Turn 30.' })).toHaveCount(1);
    await expect(turns.first()).toBeInViewport();
  });
  await endless.close();
});
