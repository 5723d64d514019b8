import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isTerminal } from '../../shared/protocol/states';
import { seriousViolations } from '../support/accessibility';
import { startFaultyAgent } from '../support/faulty-agent/faulty-agent';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

test('a check is set up, stopped, run to its end, and its failures are followed', async ({ lens }) => {
  const { page } = lens;
  const workspace = new Workspace(page);
  const status = page.getByRole('status', { name: 'Check status' });
  const section = (name: string) =>
    page.getByRole('tablist', { name: 'Check results' }).getByRole('tab', { name }).click();
  const backToCheck = () => workspace.tabs.filter({ hasText: '· Check' }).click();
  const agent = await startFaultyAgent({
    profile: 'plain',
    faults: [
      'version/unsupported-accepted',
      'data/unknown-field-rejected',
      'binding/not-equivalent',
      'send/did-not-return',
    ],
  });
  await workspace.connect(agent.url);
  await expect(workspace.message).toBeVisible();

  await test.step('the grid alone creates no task', async () => {
    await workspace.run('which versions and bindings');
    await expect(status).toContainText('No errors found · 0 tasks');
    const grid = page.getByRole('table', { name: 'Declared and observed' });
    await expect(grid.getByRole('button', { name: 'Declared served', exact: true })).toHaveCount(2);
    await expect(grid.getByRole('button', { name: 'Not declared not served' })).toHaveCount(2);
    expect(agent.jobs.size).toBe(0);
  });

  await test.step('it says first that it creates tasks', async () => {
    await workspace.tabs.filter({ hasText: '· Card' }).click();
    await workspace.button('Check').click();
    await expect(page.getByText('so it creates tasks')).toBeVisible();
    await page.getByLabel('Starts a long task').fill('long');
    await page.getByLabel('Makes it ask for input').fill('ask');
    expect(await seriousViolations(page)).toEqual([]);
    expect(agent.jobs.size).toBe(0);
  });

  await test.step('stopping leaves no task running', async () => {
    await workspace.button('Start the check').click();
    await expect(page.getByRole('progressbar', { name: 'Probes done' })).toBeVisible();
    await workspace.button('Stop').click();
    await expect(status).toContainText('Stopped early');
    await expect.poll(() => [...agent.jobs.values()].filter(({ state }) => !isTerminal(state))).toEqual([]);
  });

  await test.step('the report', async () => {
    await workspace.button('Check again').click();
    await expect(status).toContainText(/^\d+ errors, 1 warning/, { timeout: 60_000 });
    await expect(workspace.history).toHaveCount(0);
    expect(await seriousViolations(page)).toEqual([]);
    await lens.screenshots('check-findings');
    await section('Probes');
    await workspace.button('An unknown version is refused').click();
    await expect(page.getByText('A request for version 99.0 was accepted')).toHaveCount(2);
    expect(await seriousViolations(page)).toEqual([]);
    await lens.screenshots('check-probes');
    await section('Bindings compared');
    await expect(page.getByRole('row', { name: /^GetTask for an unknown task differs/ })).toContainText(
      'internal error',
    );
    await lens.screenshots('check-bindings');
    await workspace.choose('Save report', 'Markdown');
    await expect(() => {
      const saved = readFileSync(join(lens.downloads, 'Ledger Clerk conformance.md'), 'utf8');
      expect(saved).toContain('`version/unsupported-accepted`');
    }).toPass();
  });

  await test.step('a failure opens as its recording, and as a request that shows it again', async () => {
    await section('Findings');
    const finding = page.getByRole('article', { name: 'version/unsupported-accepted' });
    await finding.getByRole('button', { name: 'Show recording' }).click();
    await expect(workspace.events.first()).toContainText('GetTask');
    await backToCheck();
    await finding.getByRole('button', { name: 'Open as request' }).click();
    await page.getByRole('region', { name: 'Composer' }).getByRole('tab', { name: 'Headers' }).click();
    await expect(page.locator('input[value="99.0"]')).toBeVisible();
    await workspace.button('Send').click();
    await expect(workspace.state).toHaveText('completed');
  });
  await agent.close();
});

test('the demo agent passes, with its prompts filled in', async ({ lens }) => {
  const { page } = lens;
  const workspace = new Workspace(page);
  await page.getByRole('button', { name: /demo/i }).first().click();
  await expect(workspace.message).toBeVisible();
  await workspace.run('Check conformance');
  await expect(page.getByLabel('Starts a long task')).toHaveValue('slow 20');
  await lens.screenshots('check-demo-setup');
  await workspace.button('Start the check').click();
  await expect(page.getByRole('status', { name: 'Check status' })).toContainText('No errors found', {
    timeout: 90_000,
  });
  await expect(page.getByText('No findings')).toBeVisible();
  await workspace.button('See the probes').click();
  await lens.screenshots('check-demo');
});
