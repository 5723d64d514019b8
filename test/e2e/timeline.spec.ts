import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

test('a run of 100,000 chunks is one row that expands, scrolls and can be searched', async ({ lens }) => {
  const { page } = lens;
  const app = new Workspace(page);
  const list = page.getByRole('listbox', { name: 'Events' });
  const run = app.events.filter({ hasText: '100,000 chunks' });
  await app.button('Try the demo agent').click();
  await app.message.fill('chunks 100000');
  await app.button('Send').click();
  await expect(app.state).toHaveText('completed', { timeout: 120_000 });
  expect(await app.events.count()).toBeLessThan(10);

  await run.click();
  await app.view('Task at this point');
  await expect(app.inspector).toContainText('After 100,000 events of this row.');
  // The text of all the chunks, not only the first.
  await expect(app.inspector).toContainText(/application\/json · \d\.\d MB/);
  await app.view('Preview');

  await run.getByTitle('Expand').click();
  await expect(app.events.filter({ hasText: /step 2 / })).toBeVisible();
  await list.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await app.events.filter({ hasText: /step 50005 / }).click();
  await expect(app.inspector).toContainText('step 50005');
  await app.view('Task at this point');
  await expect(app.inspector).toContainText('TASK_STATE_WORKING');
  await app.view('Preview');

  await app.view('Wire');
  await app.view('Timeline');
  await expect(app.events.filter({ hasText: /step 50005 / })).toBeInViewport();
  await list.press('End');
  await expect(app.events.filter({ hasText: 'step 100000' })).toBeInViewport();
  expect(await app.events.count()).toBeLessThan(60);

  await page.keyboard.press('ControlOrMeta+F');
  await expect(page.getByRole('searchbox', { name: 'Search events' })).toBeFocused();
  await page.keyboard.type('step 77777');
  await expect(app.events).toHaveText([/chunks/, /step 77777/]);
  await page.keyboard.type('x');
  await app.button('Show all events').click();
  await app.choose('Filter events', 'status');
  await page.keyboard.press('Escape');
  await expect(app.events.filter({ hasNotText: 'status' })).toHaveCount(0);
  await expect(app.events.last()).toContainText('completed');

  await test.step('it follows a stream until the user scrolls away', async () => {
    await lens.resize(1024, 560);
    await app.send('slow 600', 'working');
    const scrollTop = () => list.evaluate((element) => element.scrollTop);
    await expect.poll(scrollTop).toBeGreaterThan(50);

    await list.hover();
    await page.mouse.wheel(0, -10_000);
    await expect.poll(scrollTop).toBe(0);
    const rows = () => app.events.first().getAttribute('aria-setsize').then(Number);
    const before = await rows();
    await expect.poll(rows).toBeGreaterThan(before);
    expect(await scrollTop()).toBe(0);
    await app.button('Latest').click();
    await expect(app.events.last()).toBeInViewport();
  });
});
