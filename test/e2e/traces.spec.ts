import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import { ROOT } from '../../scripts/root';
import { seriousViolations } from '../support/accessibility';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

const VERSION_1 = join(ROOT, 'test/fixtures/version-1.a2atrace');

test('a recording is exported, compared, and opened again with its agent gone', async ({ lens }) => {
  const { page } = lens;
  const workspace = new Workspace(page);
  const dialog = page.getByRole('dialog');
  const saved = (extension: string) => {
    const name = existsSync(lens.downloads) && readdirSync(lens.downloads).find((each) => each.endsWith(extension));
    return name ? join(lens.downloads, name) : '';
  };
  const look = async (name: string) => {
    expect(await seriousViolations(page)).toEqual([]);
    if (process.env.SCREENSHOTS) await lens.screenshots(name);
  };
  const demo = await startDemoAgent({});
  try {
    await workspace.connect(demo.url);
    await workspace.send('stream', 'completed');
    await workspace.send('misbehave', 'completed');
    await expect(workspace.events.filter({ hasText: 'closed' })).toBeVisible();
  } finally {
    await demo.close();
  }

  await test.step('the dialog shows what is removed, and refuses a text that it cannot find reliably', async () => {
    await workspace.choose(/^Export$/, 'Trace…');
    await expect(dialog.getByRole('region', { name: 'Removed' })).toContainText('No credential or known secret');
    await dialog.getByRole('textbox', { name: 'Also mask' }).fill('ford');
    await expect(dialog).toContainText('is shorter than 8 characters');
    await dialog.getByRole('textbox', { name: 'Also mask' }).fill('knee deep');
    await dialog.getByRole('checkbox', { name: 'Leave out file contents' }).click();
    await expect(dialog.getByRole('listitem').filter({ hasText: 'Text that you chose' })).toContainText('1 place');
    await look('export-dialog');
    await dialog.getByRole('button', { name: 'Export' }).click();
    await expect(dialog).toBeHidden();
  });

  await test.step('the bug report goes to the clipboard', async () => {
    await workspace.choose(/^Export$/, 'Copy bug report');
    await expect(page.getByText('Copied the bug report').first()).toBeVisible();
    expect(await lens.app.evaluate(({ clipboard }) => clipboard.readText())).toContain('stream/event-after-terminal');
  });

  await test.step('two recordings are compared', async () => {
    await workspace.choose(/^Export$/, 'Compare with…');
    await expect(dialog.getByRole('button', { name: /^stream/ })).toBeVisible();
    await look('compare-picker');
    await dialog.getByRole('button', { name: /^stream/ }).click();
    const comparison = page.getByRole('region', { name: 'Comparison' });
    await expect(comparison.getByRole('status').first()).toContainText('changed');
    await expect(comparison.getByRole('group', { name: 'Findings only here' })).toContainText('event-after-terminal');
    await workspace.options('Compared events').filter({ hasText: 'Hike plan' }).click();
    await expect(comparison.getByText('Larch Ridge Loop').first()).toBeVisible();
    await look('comparison');
    await comparison.getByRole('checkbox', { name: 'Only differences' }).click();
    await expect(workspace.options('Compared events').filter({ hasText: 'submitted' })).toHaveCount(0);
  });

  await test.step('the trace opens from the menu, and contacts nobody', async () => {
    let connections = 0;
    const inAgentsPlace = createServer((socket) => (connections++, socket.destroy())).unref();
    inAgentsPlace.listen(Number(new URL(demo.url).port), '127.0.0.1');
    const chooser = page.waitForEvent('filechooser');
    await workspace.run('Open file');
    await (await chooser).setFiles(saved('.a2atrace'));
    await expect(workspace.tabs.filter({ hasText: '.a2atrace' })).toHaveAttribute('aria-selected', 'true');
    await expect(workspace.state).toHaveText('completed');
    await expect(workspace.events.filter({ hasText: 'The ford is ********* today.' })).toBeVisible();
    await look('opened-trace');
    for (const view of ['Conversation', 'Artifacts', 'Wire', 'Findings', 'Timeline']) await workspace.view(view);
    inAgentsPlace.close();
    expect(connections).toBe(0);
  });

  await test.step('a dropped file that is cut short is refused', async () => {
    const bytes = [...readFileSync(saved('.a2atrace')).subarray(0, 500)];
    await page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(content)], 'half.a2atrace'));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, bytes);
    await expect(page.getByText('half.a2atrace is truncated').first()).toBeVisible();
  });

  await test.step('the system opens a trace by its file association', async () => {
    await lens.app.evaluate(({ app }, path) => app.emit('open-file', { preventDefault() {} }, path), VERSION_1);
    await expect(workspace.tabs.filter({ hasText: 'version-1' })).toHaveAttribute('aria-selected', 'true');
    await expect(workspace.events.filter({ hasText: 'push' }).first()).toBeVisible();
  });

  await test.step('the web page shows the timeline, and an agent’s markup as text', async () => {
    await page.keyboard.press('ControlOrMeta+E');
    await dialog.getByRole('combobox', { name: 'Format' }).click();
    await page.getByRole('option', { name: 'Web page' }).click();
    await dialog.getByRole('button', { name: 'Export' }).click();
    await expect(dialog).toBeHidden();
    const opened = lens.app.waitForEvent('window');
    await lens.app.evaluate(
      ({ BrowserWindow }, url) => {
        void new BrowserWindow({ width: 1200, height: 1000, webPreferences: { partition: 'viewer' } }).loadURL(url);
      },
      pathToFileURL(saved('.html')).href,
    );
    const viewer = await opened;
    await expect(viewer.getByRole('heading', { name: 'Timeline' })).toBeVisible();
    await expect(viewer.getByText('<b>Tide</b> table: 06:12 and 18:40')).toBeVisible();
    if (process.env.SCREENSHOTS) writeFileSync('test-results/screenshots/offline-page.png', await viewer.screenshot());
  });
});
