import { startSdkAgent } from '../support/sdk-agent';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

test('the main story works by keyboard alone', async ({ lens }) => {
  const agent = await startSdkAgent();
  const app = new Workspace(lens.page);
  const { keyboard } = lens.page;
  const selected = app.events.and(lens.page.locator('[aria-selected=true]'));

  await expect(app.address).toBeFocused();
  await keyboard.type(`${agent.url}\n`);
  await expect(app.message).toBeFocused();
  await keyboard.press('ControlOrMeta+PageUp');
  await expect(lens.page.getByRole('heading', { name: 'SDK test agent' })).toBeVisible();
  await keyboard.press('ControlOrMeta+L');
  await keyboard.press('Enter');
  await expect(app.message).toBeFocused();

  await keyboard.type('ask');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(app.state).toHaveText('input required');
  await expect(app.message).toBeFocused();
  await keyboard.type('Sunday');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(app.inspector).toContainText('Booked at Larch Hut: Sunday');
  await expect(app.button('Send')).toBeVisible();
  await keyboard.press('ControlOrMeta+A');
  await keyboard.type('stream');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(selected).toContainText('chunks');
  await expect(app.state).toHaveText('completed');

  await keyboard.press('ControlOrMeta+1');
  await expect(lens.page.getByRole('listbox', { name: 'Events' })).toBeFocused();
  await keyboard.press('ArrowRight');
  await expect(selected.getByRole('img', { name: 'expanded' })).toBeVisible();
  await keyboard.press('ArrowDown');
  await expect(selected).not.toContainText('chunks');
  await keyboard.press('ArrowLeft');
  await expect(selected.getByRole('img', { name: 'collapsed' })).toBeVisible();
  await keyboard.press('Home');
  await expect(selected).toContainText('request');

  // Past the divider, to the inspector's tabs.
  for (const key of ['Tab', 'Tab', 'ArrowRight']) await keyboard.press(key);
  await expect(app.inspector).toContainText('jsonrpc');
  await keyboard.press('ControlOrMeta+3');
  await expect(app.recording.getByRole('heading', { name: 'Larch Ridge Loop' })).toBeVisible();

  await keyboard.press('ControlOrMeta+Shift+F');
  await keyboard.type('sunday');
  await expect(app.history).toHaveCount(1);
  for (const key of ['Tab', 'Tab', 'ArrowDown', 'Enter']) await keyboard.press(key);
  await expect(app.inspector).toContainText('Booked at Larch Hut: Sunday');

  await keyboard.press('ControlOrMeta+W');
  await expect(app.tabs).toHaveCount(2);
  await keyboard.press('ControlOrMeta+Shift+T');
  await expect(app.tabs).toHaveCount(3);
  await app.run('dark theme');
  await expect(lens.page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await agent.close();
});
