import { seriousViolations } from '../support/accessibility';
import { sendTo, startDelegatingAgent, traceparent } from '../support/agent-chain';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

const SIGNED = { signatures: [{ protected: 'eyJhbGciOiJFUzI1NiIsImtpZCI6ImsifQ', signature: 'c2ln' }] };

test('two taps share a diagram, and a tapped call is replayed with its agent gone', async ({ lens }) => {
  const { page } = lens;
  const workspace = new Workspace(page);
  const planner = await startDelegatingAgent('Trip planner');
  const weather = await startDelegatingAgent('Weather desk', SIGNED);
  const look = async (name: string) => {
    expect(await seriousViolations(page)).toEqual([]);
    if (process.env.SCREENSHOTS) await lens.screenshots(name);
  };
  const addressOf = async (name: string) => (await page.getByRole('group', { name }).locator('code').textContent())!;
  try {
    await workspace.connect(planner.url);
    await expect(workspace.message).toBeVisible();
    await workspace.run('Show the agent’s card');
    await workspace.button('Tap').click();
    await expect(page.getByText('Waiting for calls')).toBeVisible();

    await workspace.run('Tap an agent');
    await page.getByRole('combobox', { name: 'Agent', exact: true }).fill(weather.url);
    await page.getByRole('textbox', { name: 'Port' }).fill(new URL(planner.url).port);
    await workspace.button('Start tap').click();
    await expect(page.getByRole('alert')).toContainText('is in use');
    await look('tap-dialog');
    await page.getByRole('textbox', { name: 'Port' }).fill('');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('group', { name: 'Weather desk' })).toContainText('breaks the signature');
    await expect(workspace.button('2 taps running')).toBeVisible();

    planner.helpers.push(await addressOf('Weather desk'));
    const tap = await addressOf('Trip planner');
    const first = await sendTo(tap, 'A day on Larch Ridge', { headers: traceparent('a1'.repeat(16)) });
    await sendTo(tap, 'A night at the hut', { headers: traceparent('b2'.repeat(16)), message: { role: 'user' } });
    const arrows = workspace.options('Sequence diagram');
    await expect(arrows).toHaveCount(8);
    await expect(workspace.history).toHaveCount(4);
    await expect(arrows.nth(1)).toContainText('Trip planner to Weather desk: SendMessage About “A day on Larch Ridge”');
    await expect(arrows.nth(4)).toContainText('data/');
    await arrows.first().click();
    await look('taps');

    await page.getByRole('button', { name: /^task / }).click();
    await expect(arrows).toHaveCount(4);
    await workspace.button('Export…').click();
    await expect(page.getByRole('dialog')).toContainText('Export');
    await page.keyboard.press('Escape');
    await workspace.button('Open as request').click();
    await expect(workspace.message).toHaveValue('A day on Larch Ridge');
    await workspace.run('Show tapped calls');
    await workspace.button('Open timeline').click();
    await expect(workspace.state).toHaveText('completed');
    await look('tapped-call');

    await planner.close();
    await workspace.button('Replay').click();
    await expect(page.getByText('Waiting for requests')).toBeVisible();
    const replay = await addressOf('Trip planner');
    await workspace.button('Call it from here').click();
    await expect(workspace.message).toHaveValue('A day on Larch Ridge');
    await expect(page.getByRole('textbox', { name: 'Address' })).toHaveValue(new RegExp(`^${replay}`));
    await workspace.tabs.filter({ hasText: 'Replay' }).click();
    expect((await sendTo(replay, 'A day on Larch Ridge')).result).toEqual(first.result);
    const { error } = await sendTo(replay, 'And then?', { message: { taskId: first.result.task.id } });
    expect(error.message).toContain('recorded with 1 message');
    await expect(page.getByRole('region', { name: 'Requests' }).getByRole('listitem')).toContainText([
      /unmatched.*And then\?/,
      /answered.*Turn 1 of 1/,
    ]);
    await look('replay');

    await workspace.button('Stop').click();
    await expect(workspace.button('Start replay')).toBeVisible();
    await expect(sendTo(replay, 'Anyone?')).rejects.toThrow('fetch failed');
  } finally {
    await Promise.all([planner.close(), weather.close()]);
  }
});
