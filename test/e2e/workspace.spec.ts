import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTransaction, openDatabase } from '../../electron/store/database';
import { HistoryStore } from '../../electron/store/history-store';
import { Queries } from '../../electron/store/queries';
import type { RecordingSummary } from '../../shared/recording/views';
import { pageHost } from '../support/page-host';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

function fillHistory(home: string, count: number) {
  const database = openDatabase(home, () => {});
  const history = new HistoryStore(new Queries(database));
  inTransaction(database, () => {
    for (let index = 1; index <= count; index++) {
      const info = {
        id: `old-${index}`,
        kind: 'call',
        agent: 'http://127.0.0.1:1',
        agentName: 'Old agent',
        startedAt: index,
      } as const;
      const counts = { events: 0, errors: 0, warnings: 0, bytes: 0 };
      const summary: RecordingSummary = {
        ...info,
        ...counts,
        title: `Order ${index}.`,
        state: 'completed',
        status: 'done',
        pinned: false,
      };
      history.add(info, summary);
      history.update(summary, summary.title.toLowerCase(), []);
    }
  });
  database.close();
}

test('history of 10,000 calls is searched, filtered, pinned and deleted with undo', async ({ lens }) => {
  const { page } = lens;
  const app = new Workspace(page);
  await app.button('Try the demo agent').click();
  await expect(app.message).toBeFocused();
  fillHistory(lens.home, 10_000);
  await app.send('fail', 'failed');
  await app.send('hello', 'completed');
  await expect(app.history.first()).toHaveAttribute('aria-setsize', '10002');
  await page.getByRole('listbox', { name: 'History' }).press('End');
  await expect(app.history.last()).toContainText('Order 1.');
  expect(await app.history.count()).toBeLessThan(50);

  const search = page.getByRole('searchbox', { name: 'Search history' });
  await search.fill('order 4711.');
  await expect(app.history).toHaveText([/Order 4711/]);
  await app.history.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Pin' }).click();
  await search.clear();
  await expect(app.history.first()).toHaveAttribute('aria-setsize', '10002');
  await expect(app.history.first()).toContainText('Order 4711');

  await app.choose('Filter history', 'Demo Trail Guide');
  await expect(app.history).toHaveText([/hello/, /fail/]);
  await app.choose('Filter history', 'failed');
  await expect(app.history).toHaveText([/fail/]);
  await app.history.hover();
  await app.history.getByTitle('Delete').click();
  await expect(page.getByText('No recording matches')).toBeVisible();
  await app.button('Undo').click();
  await expect(app.history).toHaveText([/fail/]);

  await app.run('Clear history');
  await expect(page.getByRole('dialog')).toContainText('Delete 10,001 recordings?');
  await app.button('Delete').click();
  await app.button('Show all').click();
  await expect(app.history).toHaveText([/Order 4711/]);
});

test('calls run side by side, and tabs, drafts, panes and the theme survive a crash', async ({ lens }) => {
  let app = new Workspace(lens.page);
  await app.button('Try the demo agent').click();
  await app.send('slow 600', 'working');
  await app.button('New request').click();
  await app.send('hello', 'completed');
  await expect(app.tabs.getByRole('img', { name: 'Running' })).toHaveCount(1);

  const menuItem = (id: string, action: 'read' | 'click' = 'read') =>
    lens.app.evaluate(
      ({ Menu }, [wanted, how]) => {
        const item = Menu.getApplicationMenu()!.getMenuItemById(wanted!)!;
        if (how === 'click') item.click();
        return item.enabled;
      },
      [id, action],
    );
  await expect.poll(() => menuItem('task.cancel')).toBe(false);
  await menuItem('tab.previous', 'click');
  await expect(app.state).toHaveText('working');
  await expect.poll(() => menuItem('task.cancel')).toBe(true);
  await app.tabs.last().click();
  await app.tabs.last().dragTo(app.tabs.first());
  await expect(app.tabs).toHaveText([/hello/, /Card/, /slow/]);

  const sidebarWidth = async () => (await app.page.getByRole('navigation').boundingBox())!.width;
  await app.page.getByRole('separator', { name: 'Resize sidebar' }).press('ArrowRight');
  await expect.poll(sidebarWidth).toBeGreaterThan(260);
  const width = await sidebarWidth();
  await app.choose('Theme', 'Dark');
  await app.message.fill('Not sent yet');
  const host = await pageHost(app.page);
  for (const [key, saved] of Object.entries({ tabs: 'Not sent yet', theme: 'dark', panes: 'sidebar' })) {
    await expect
      .poll(() => host.evaluate(({ engine }, wanted) => engine.state.get({ key: wanted }), key))
      .toContain(saved);
  }

  const process = lens.app.process();
  process.kill('SIGKILL');
  await once(process, 'exit');
  app = new Workspace(await lens.restart());
  await expect(app.tabs).toHaveText([/Not sent yet/, /Card/, /slow/]);
  await expect(app.message).toHaveValue('Not sent yet');
  await expect(app.page.locator('html')).toHaveAttribute('data-theme', 'dark');
  expect(await sidebarWidth()).toBeCloseTo(width, -1);
  await app.history.filter({ hasText: 'slow 600' }).click();
  await expect(app.recording).toContainText('The record of this call is incomplete');
  await expect(app.events.filter({ hasText: 'working' }).first()).toBeVisible();

  await test.step('a damaged database is announced', async () => {
    await lens.quit();
    for (const suffix of ['', '-wal'])
      writeFileSync(join(lens.home, `lens.db${suffix}`), 'not a database '.repeat(500));
    await expect((await lens.restart()).getByRole('alert')).toContainText('The database was damaged');
  });
});
