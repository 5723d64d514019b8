import { seriousViolations } from '../support/accessibility';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

// With SCREENSHOTS=1 it also writes every view, in both themes and sizes, to test-results/screenshots.
test('axe finds nothing serious in any view, in either theme', async ({ lens }) => {
  test.slow();
  const { page } = lens;
  const app = new Workspace(page);
  async function check(name: string) {
    await expect(page.getByRole('img', { name: 'Loading' })).toHaveCount(0);
    if (process.env.SCREENSHOTS) await lens.screenshots(name);
    expect.soft(await seriousViolations(page), name).toEqual([]);
  }

  await expect(app.address).toBeFocused();
  await check('welcome');
  await app.connect('ftp://localhost');
  await expect(page.getByRole('alert')).toBeVisible();
  await check('connect-failure');

  await app.button('Try the demo agent').click();
  await expect(app.message).toBeFocused();
  await check('new-request');
  await app.send('fail', 'failed');
  await check('failed');
  await app.send('stream', 'completed');
  await check('timeline');
  for (const view of ['Event', 'Raw', 'Task at this point', 'Wire']) {
    await app.view(view);
    await check(view.toLowerCase().split(' ')[0]!);
  }
  await app.send('ask', 'input required');
  await check('input-required');
  await lens.resize(1024, 700);
  await expect(app.button('Task actions')).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('region', { name: 'Composer' }).getByRole('tab').last()).toBeInViewport({ ratio: 0.95 });
  await lens.resize(1440, 900);
  await app.send('Saturday', 'completed');
  await app.view('Conversation');
  await check('conversation');
  await app.button('Show event').first().click();
  await expect(app.message).toBeHidden();
  await expect(app.inspector).toContainText('fail');
  await check('recording-tab');
  await page.keyboard.press('ControlOrMeta+W');
  await app.send('slow', 'working');
  await check('working');
  await app.button('Stop').click();
  await expect(app.button('Subscribe')).toBeVisible();
  await check('stopped');

  await app.run('New request');
  await app.send('misbehave', 'completed');
  await check('misbehave');
  await app.view('Findings');
  await check('findings');
  await app.recording
    .getByRole('article', { name: 'stream/message-in-task-stream' })
    .getByRole('button', { name: 'Show event' })
    .click();
  await expect(app.inspector.locator('[aria-selected=true]')).toContainText('message');
  await check('finding-field');
  await app.message.fill('files');
  await app.button('Send').click();
  await app.view('Artifacts');
  await app.options('Artifacts').filter({ hasText: 'waypoints.csv' }).click();
  await check('artifacts');

  for (const section of ['Options', 'Auth', 'Headers', 'JSON']) {
    await page.getByRole('tab', { name: section }).first().click();
    await check(`composer-${section.toLowerCase()}`);
  }
  await app.tabs.first().click();
  await lens.page.getByText('Fetched from').waitFor();
  await check('card');
  await page.getByRole('navigation').getByRole('button', { name: 'Demo Trail Guide' }).click({ button: 'right' });
  await check('menu');
  await page.getByRole('menuitem', { name: 'Browse tasks' }).click();
  await check('tasks');
  await page.keyboard.press('ControlOrMeta+K');
  await expect(page.getByRole('dialog')).toBeVisible();
  await check('palette');
  await page.keyboard.type('Clear history\n');
  await expect(app.button('Delete')).toBeVisible();
  await check('confirm');
  await app.button('Delete').click();
  await expect(app.button('Undo')).toBeVisible();
  await check('toast');
});
