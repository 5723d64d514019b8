import { expect, test, type Lens } from '../support/window';
import { Workspace } from '../support/workspace';

const BINDINGS = { 'JSON-RPC': 'SendStreamingMessage', 'HTTP+JSON': 'message:stream', gRPC: 'A2AService' };

async function debugOver(app: Workspace, binding: keyof typeof BINDINGS) {
  await app.run('New request');
  await app.choose(/^Interface/, `${binding} · 1.0`);

  await app.send('stream', 'completed');
  await expect(app.events.filter({ hasText: /\d+ chunks/ })).toHaveCount(1);
  await expect(app.inspector.getByRole('heading', { name: 'Larch Ridge Loop' })).toBeVisible();
  await expect(app.recording.getByRole('list', { name: 'Timing and counts' })).toContainText(
    /first event.*\d\d events/,
  );
  await app.view('Wire');
  await expect(app.recording.getByRole('group', { name: 'Exchange' })).toContainText(BINDINGS[binding]);
  await expect(app.recording.getByRole('group', { name: 'Exchange' })).toContainText(/a2a-version\s*1\.0/i);

  await app.send('ask', 'input required');
  await expect(app.page.getByRole('group', { name: 'The agent is waiting' })).toContainText('Which night');
  const ids = app.recording.getByRole('button', { name: /^(task|context) / });
  const asked = await ids.allTextContents();
  expect(asked).toHaveLength(2);
  await app.send(`Friday by ${binding}`, 'completed');
  await expect(ids).toHaveText(asked);
  await app.view('Conversation');
  await expect(app.recording.getByRole('article')).toContainText([
    'Larch Ridge Loop',
    'Which night',
    `Booked at Larch Hut: Friday by ${binding}`,
  ]);

  await app.send('slow', 'working');
  await app.button('Cancel task').click();
  await expect(app.state).toHaveText('canceled');
}

async function wholeStory(lens: Lens, bindings: (keyof typeof BINDINGS)[]) {
  let app = new Workspace(lens.page);
  await app.button('Try the demo agent').click();
  await expect(app.message).toBeFocused();
  await app.tabs.filter({ hasText: 'Demo Trail Guide' }).first().click();
  await expect(app.page.getByRole('heading', { name: 'Demo Trail Guide' })).toBeVisible();
  for (const binding of bindings) await debugOver(app, binding);

  app = new Workspace(await lens.restart());
  await expect(app.tabs).toHaveCount(2 + bindings.length);
  await expect(app.state).toHaveText('canceled');
  await expect(app.history).toHaveCount(3 * bindings.length);
  for (const index of bindings.keys()) {
    await app.history
      .filter({ hasText: /^stream/ })
      .nth(index)
      .click();
    await expect(app.tabs).toHaveCount(3 + bindings.length + index);
    await expect(app.inspector.getByRole('heading', { name: 'Larch Ridge Loop' })).toBeVisible();
  }
  await app.send('Still there?', 'completed');
}

test('debugs the demo agent over each binding, and finds it all after a restart', ({ lens }) =>
  wholeStory(lens, ['JSON-RPC', 'HTTP+JSON', 'gRPC']));

test.describe('in browser mode', () => {
  test.use({ lensOptions: { mode: 'browser' } });
  test('the same story runs', ({ lens }) => wholeStory(lens, ['JSON-RPC']));
});
