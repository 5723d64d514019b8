import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import { seriousViolations } from '../support/accessibility';
import { ComposerPage } from '../support/composer-page';
import { status, task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

let demo: Awaited<ReturnType<typeof startDemoAgent>>;
test.beforeEach(async () => {
  demo = await startDemoAgent({ port: 0 });
});
test.afterEach(() => demo.close());

test('every operation works from its form, on each binding, and one message goes to every interface', async ({
  lens,
}) => {
  const tab = new ComposerPage(lens.page);
  const rows = tab.recording.getByRole('option');
  await tab.connect(demo.url);
  await tab.section('Headers');
  await tab.box('Name of header 1').fill('Authorization');
  await tab.box('Value of header 1').fill('Bearer any-token-will-do');
  await tab.section('Message');

  async function call(operation: string, fields: Record<string, string> = {}): Promise<void> {
    await tab.choose('Operation', operation);
    for (const [name, value] of Object.entries(fields)) await tab.box(name).fill(value);
    await tab.send();
  }
  async function expectResult(operation: string, text: string | RegExp): Promise<void> {
    await rows.filter({ hasText: new RegExp(`result\\s*${operation}`) }).click();
    await expect(tab.recording.getByRole('alert')).toBeHidden();
    await expect(tab.recording.getByRole('tabpanel', { name: 'Preview' })).toContainText(text);
  }

  const interfaces = ['1.0', '0.3'].flatMap((version) =>
    ['gRPC', 'HTTP+JSON', 'JSON-RPC'].map((binding) => ({ binding, version })),
  );
  for (const [index, { binding, version }] of interfaces.entries()) {
    await tab.pick(/^Interface:/, `${binding} · ${version}`);
    await call(binding === 'HTTP+JSON' ? 'SendMessage' : 'SendStreamingMessage', { Message: 'hello' });
    await expect(tab.recording.getByRole('list', { name: 'Timing and counts' })).toContainText(`${binding} ${version}`);
    await expect(tab.state).toHaveText('completed');
    // The other operations take each binding once, and both versions.
    if ((version === '0.3') !== (binding === 'JSON-RPC')) continue;

    await tab.send('ask');
    await expect(tab.state).toHaveText('input required');
    const taskId = await tab.taskId();
    await call('GetTask');
    await expect(tab.box('Task id')).toHaveValue(taskId);
    await expect(rows.filter({ hasText: 'Which night' })).toHaveCount(2);

    const config = { 'Config id': `hook-${index}` };
    await call('CreateTaskPushNotificationConfig', { ...config, 'Webhook URL': `${demo.url}/unused-hook` });
    await expectResult('CreateTaskPushNotificationConfig', 'unused-hook');
    if (index === 0) await lens.screenshots('composer-push-config');
    await call('GetTaskPushNotificationConfig', config);
    await expectResult('GetTaskPushNotificationConfig', 'unused-hook');
    await call('ListTaskPushNotificationConfigs');
    await expectResult('ListTaskPushNotificationConfigs', 'unused-hook');
    await call('DeleteTaskPushNotificationConfig', config);
    await expectResult('DeleteTaskPushNotificationConfig', /null|\{|deleted/);

    await call('SubscribeToTask');
    await expect(rows.filter({ hasText: 'SubscribeToTask' })).toBeVisible();
    await call('CancelTask');
    await expect(tab.state).toHaveText('canceled');

    await call('ListTasks');
    if (version === '1.0') await expectResult('ListTasks', `tasks: [${2 * index + 2} items]`);
    else await expect(tab.refusal).toContainText(/0\.3/);
    await call('GetExtendedAgentCard');
    await expectResult('GetExtendedAgentCard', 'Demo Trail Guide');
  }

  await test.step('gRPC by bare address, with and without TLS', async () => {
    await tab.choose('Operation', 'SendMessage');
    await tab.pick(/^Agent:/, 'An address without a card…');
    await tab.pick(/^Interface:/, 'gRPC · 1.0');
    await tab.box('Address').fill(demo.addresses.grpc.replace('http://', ''));
    await tab.send('bare');
    await expect(tab.state).toHaveText('completed');
    await expect(tab.recording).toContainText('bare');
    await tab.section('Raw');
    await tab.button('Show the request').click();
    await expect(tab.box('Request URL')).toHaveValue(/A2AService\/SendMessage$/);
    await tab.button('TLS').click();
    await tab.send();
    await expect(tab.recording.getByRole('alert')).toContainText('TLS');
    await lens.screenshots('composer-bare-grpc');
  });
});

test('the task browser filters, pages, follows and cancels, while streams run side by side', async ({ lens }) => {
  const { page } = lens;
  const tab = new ComposerPage(page);
  await tab.connect(demo.url);
  for (const [text, state] of [
    ['hello', 'completed'],
    ['fail', 'failed'],
    ['slow 600', 'working'],
  ] as const) {
    await tab.send(text);
    await expect(tab.state).toHaveText(state);
  }
  const slowId = await tab.taskId();

  async function browse(): Promise<void> {
    await new Workspace(page).run('Browse tasks');
    await expect(page.getByRole('region', { name: 'Task browser' })).toBeVisible();
  }
  await browse();
  const rows = page.getByRole('table', { name: 'Tasks' }).locator('tbody tr');
  await expect(rows).toContainText(['working', 'failed', 'completed']);
  await lens.screenshots('task-browser');
  expect(await seriousViolations(page)).toEqual([]);

  await tab.box('Page size').fill('2');
  await tab.box('Page size').press('Enter');
  await expect(page.getByRole('status', { name: 'Page' })).toHaveText('Page 1 · 2 of 3 tasks');
  await tab.button('Next').click();
  await expect(rows).toHaveText([/completed/]);
  await expect(tab.button('Next')).toBeDisabled();
  await tab.button('Previous').click();
  await expect(rows).toHaveCount(2);

  await page.getByLabel('Changed since').fill('2999-01-01T00:00');
  await tab.button('List tasks').click();
  await expect(page.getByText('No tasks')).toBeVisible();
  await page.getByLabel('Changed since').fill('');
  await tab.choose('State', 'failed');
  await tab.button('List tasks').click();
  await expect(rows).toHaveText([/failed/]);
  await rows.getByRole('button', { name: 'Open' }).click();
  await expect(tab.state).toHaveText('failed');

  await browse();
  await tab.box('Task id').fill(` ${slowId} `);
  await tab.box('Task id').press('Enter');
  await expect(tab.state).toHaveText('working');
  await tab.pick(/^Repeat$/, 'Open another stream');
  await expect(tab.recording.getByRole('option').filter({ hasText: 'SubscribeToTask' })).toHaveCount(2);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(tab.button('Stop')).toBeHidden();

  await browse();
  await tab.choose('State', 'working');
  await tab.button('List tasks').click();
  await rows.getByRole('button', { name: 'Cancel' }).click();
  await tab.button('Cancel the task').click();
  await expect(page.getByText('No tasks')).toBeVisible();
  await page.getByRole('tab', { name: /slow 600/ }).click();
  await expect(tab.state).toHaveText('canceled');

  await demo.close();
  await browse();
  await expect(page.getByRole('region', { name: 'Task browser' }).getByRole('alert')).toContainText(
    /refused|closed|reset/i,
  );
});

test('push mode and polling follow a task, and the receiver’s panel rules its answers', async ({ lens }) => {
  const { page } = lens;
  const tab = new ComposerPage(page);
  const receiver = page.getByRole('button', { name: /^Webhook receiver/ });
  const from = (source: string) => tab.recording.locator(`[data-source=${source}]`).first();
  async function sendIn(mode: string, text: string, pushVia?: string): Promise<void> {
    await tab.section('Message');
    await tab.message.fill(text);
    await tab.section('Options');
    await tab.choose('Mode', mode);
    if (pushVia) await tab.choose('Register the webhook', pushVia);
    await tab.send();
    await expect(tab.recording).toContainText(text);
  }
  await tab.connect(demo.url);
  await expect(receiver).toBeHidden();

  await sendIn('Poll', 'slow 1');
  await expect(from('poll')).toBeVisible();
  await expect(tab.state).toHaveText('completed');
  await sendIn('Push', 'slow 2');
  await expect(from('push')).toBeVisible();
  await expect(tab.state).toHaveText('completed');
  await expect(receiver).toContainText(/127\.0\.0\.1:\d+/);

  await sendIn('Push', 'slow 600', 'By a call of its own');
  await expect(tab.recording).toContainText('CreateTaskPushNotificationConfig');
  await expect(from('push')).toBeVisible();
  await receiver.click();
  const configs = page.getByRole('list', { name: 'Configs' }).getByRole('listitem');
  await expect(configs).toHaveCount(2);
  await lens.screenshots('push-receiver');
  expect(await seriousViolations(page)).toEqual([]);

  await tab.choose('Answer each notification with', '500 Internal Server Error');
  await expect(page.getByRole('dialog')).toContainText('answering 500');
  await tab.box('Public URL').fill('no scheme');
  await tab.button('Apply').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('must start with http');
  const expose = page.getByRole('switch', { name: /other machines/ });
  await expose.click();
  await page
    .getByRole('dialog', { name: 'Open the receiver to the network?' })
    .getByRole('button', { name: 'Cancel' })
    .click();
  await expect(expose).not.toBeChecked();
  await configs.first().getByRole('button', { name: 'Timeline' }).click();
  await expect(tab.recording.getByRole('option').filter({ hasText: 'answered 500' }).first()).toBeVisible();

  await receiver.click();
  await tab.choose('Answer each notification with', 'No answer');
  await expect(page.getByRole('dialog')).toContainText('stalling');
  await configs.first().getByRole('button', { name: 'Delete config' }).click();
  await tab.button('Delete').click();
  await expect(configs).toHaveCount(1);
  await tab.button('Close').click();
  await tab.recording.getByRole('tab', { name: 'Wire' }).click();
  await expect(tab.recording).toContainText('DeleteTaskPushNotificationConfig');

  const agent = await startScriptedAgent((call) => {
    if (call.operation === 'SendStreamingMessage') call.events(task('working'));
    else call.result(call.operation === 'GetTask' ? task('working').task : { ...call.params, id: 'second' });
  });
  const rows = tab.recording.getByRole('option');
  function deliver({ url, token }: { url: string; token: string }, body: object, signal?: AbortSignal) {
    const headers = { 'content-type': 'application/a2a+json', 'x-a2a-notification-token': token };
    return fetch(url, { method: 'POST', headers, body: JSON.stringify(body), signal });
  }

  await test.step('beside a stream, deliveries that stall, repeat or lack the secret are marked', async () => {
    await tab.connect(agent.url);
    await sendIn('Stream and push', 'both');
    await expect(tab.state).toHaveText('working');
    const hook = agent.calls[0]!.params.configuration.taskPushNotificationConfig;
    const update = status('working', 'Checking the ford', { timestamp: '2030-01-01T00:00:00Z' });
    const patience = new AbortController();
    const stalled = deliver(hook, update, patience.signal).catch((error: Error) => error.name);
    await new Workspace(page).view('Timeline');
    await expect(from('push')).toBeVisible();
    patience.abort();
    expect(await stalled).toBe('AbortError');
    await expect(rows.filter({ hasText: 'never answered' })).toBeVisible();

    await receiver.click();
    await tab.choose('Answer each notification with', '200 OK');
    await expect(page.getByRole('dialog')).not.toContainText('stalling');
    await tab.button('Close').click();
    expect((await deliver(hook, update)).status).toBe(200);
    await rows.filter({ hasText: 'duplicate' }).click();
    await expect(tab.recording).toContainText('repeats an earlier one');
    expect((await deliver({ ...hook, token: 'another' }, status('completed'))).status).toBe(401);
    await rows.filter({ hasText: 'refused' }).click();
    await expect(tab.recording).toContainText('changed no task');
    await expect(tab.state).toHaveText('working');
    await lens.screenshots('push-marks');
    expect(await seriousViolations(page)).toEqual([]);
  });

  await test.step('the Create form registers the receiver at its new port and public URL', async () => {
    const taken = createServer();
    await once(taken.listen(0, '127.0.0.1'), 'listening');
    const { port } = taken.address() as AddressInfo;
    await receiver.click();
    await tab.box('Port').fill(String(port));
    await tab.button('Apply').click();
    await expect(page.getByRole('dialog').getByRole('alert').first()).toContainText(`port ${port}`);
    await once(taken.close(), 'close');
    await tab.box('Public URL').fill(`http://localhost:${port}`);
    await tab.button('Apply').click();
    await expect(page.getByRole('dialog')).toContainText(`127.0.0.1:${port}`);
    await tab.button('Close').click();

    await tab.choose('Operation', 'CreateTaskPushNotificationConfig');
    await page.getByRole('switch', { name: 'Receive the notifications here' }).setChecked(true);
    await tab.send();
    await expect(rows.filter({ hasText: `http://localhost:${port}/hook/` })).toBeVisible();
    const { params } = agent.calls.find(({ operation }) => operation === 'CreateTaskPushNotificationConfig')!;
    expect((await deliver(params, status('input-required', 'Which bank?'))).status).toBe(200);
    await expect(rows.filter({ hasText: 'Which bank?' })).toContainText('token verified');
  });
  await agent.close();
});
