import { startDemoAgent } from '../../electron/demo/demo-agent';
import { seriousViolations } from '../support/accessibility';
import { ComposerPage } from '../support/composer-page';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

let demo: Awaited<ReturnType<typeof startDemoAgent>>;
test.beforeEach(async () => {
  demo = await startDemoAgent({ port: 0 });
});
test.afterEach(() => demo.close());

test('every operation works from its form, in 1.0 and 0.3, and one message goes to every interface', async ({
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

  for (const version of ['1.0', '0.3']) {
    for (const binding of ['gRPC', 'HTTP+JSON', 'JSON-RPC']) {
      await tab.pick(/^Interface:/, `${binding} · ${version}`);
      await call(binding === 'HTTP+JSON' ? 'SendMessage' : 'SendStreamingMessage', { Message: 'hello' });
      await expect(tab.recording.getByRole('list', { name: 'Timing and counts' })).toContainText(
        `${binding} ${version}`,
      );
      await expect(tab.state).toHaveText('completed');
    }

    await tab.send('ask');
    await expect(tab.state).toHaveText('input required');
    const taskId = await tab.taskId();
    await call('GetTask');
    await expect(tab.box('Task id')).toHaveValue(taskId);
    await expect(rows.filter({ hasText: 'Which night' })).toHaveCount(2);

    const config = { 'Config id': `hook-${version}` };
    await call('CreateTaskPushNotificationConfig', { ...config, 'Webhook URL': `${demo.url}/unused-hook` });
    await expectResult('CreateTaskPushNotificationConfig', 'unused-hook');
    if (version === '1.0') await lens.screenshots('composer-push-config');
    await call('GetTaskPushNotificationConfig', config);
    await expectResult('GetTaskPushNotificationConfig', 'unused-hook');
    await call('ListTaskPushNotificationConfigs');
    await expectResult('ListTaskPushNotificationConfigs', 'unused-hook');
    await call('DeleteTaskPushNotificationConfig', config);
    await expectResult('DeleteTaskPushNotificationConfig', /null|\{/);

    await call('SubscribeToTask');
    await expect(rows.filter({ hasText: 'SubscribeToTask' })).toBeVisible();
    await call('CancelTask');
    await expect(tab.state).toHaveText('canceled');

    await call('ListTasks');
    if (version === '1.0') await expectResult('ListTasks', 'tasks: [4 items]');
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
});
