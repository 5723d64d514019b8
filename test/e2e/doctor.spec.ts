import { seriousViolations } from '../support/accessibility';
import { card03, card10, rpcAt } from '../support/cards';
import { ComposerPage } from '../support/composer-page';
import { startGateway } from '../support/gateway';
import { agentMessage, appended, status, task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { startSdkAgent } from '../support/sdk-agent';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

test('the doctor names a cause, and one click cures it', async ({ lens }) => {
  const { page } = lens;
  const [workspace, composer] = [new Workspace(page), new ComposerPage(page)];
  const doctor = page.getByRole('region', { name: 'Likely cause' });
  const cure = async (name: string) => {
    await doctor.getByRole('button', { name, exact: true }).click();
    await expect(workspace.state).toHaveText('completed');
    await expect(doctor).toBeHidden();
  };
  const agent = await startSdkAgent({ versions: ['1.0'] });
  const rpc = agent.addresses.jsonrpc;
  const mislabelled = await startGateway({ card: (url) => card03({ url }), route: () => rpc });
  const glued = await startGateway({
    prefix: '/edge/tides',
    card: (url) => card10(rpcAt(`${url}/edge/tides/svc/tides/`)),
    route: (path) => (path === '/edge/tides/' ? rpc : undefined),
  });

  try {
    await test.step('a Connect with the wrong scheme', async () => {
      await workspace.connect(agent.url.replace('http:', 'https:'));
      await expect(doctor).toContainText('This port has no TLS');
      await lens.screenshots('doctor-connect');
      await workspace.button('Connect without TLS').click();
      await expect(workspace.message).toBeFocused();
    });

    await test.step('a version that is not offered, and a missing version header', async () => {
      await page.getByRole('button', { name: /^Interface:/ }).click();
      await page.getByRole('menu').getByText(/0\.3/).first().click();
      await composer.send('hello');
      await expect(doctor).toContainText('The agent offers only 1.0');
      await cure('Resend as 1.0');
      await composer.section('Headers');
      await composer.box('Name of header 1').fill('A2A-Version');
      await composer.send();
      await expect(doctor).toContainText('its A2A-Version header is missing');
      await cure('Resend with the right header');
    });

    await test.step('a card that gives the wrong version', async () => {
      await composer.connect(mislabelled.url);
      await composer.send('hello');
      await expect(doctor).toContainText('Declared 0.3, but the agent refuses it');
      await lens.screenshots('doctor-version');
      await lens.resize(1024, 700);
      await expect(doctor.getByText('Observed')).toBeHidden();
      await doctor.getByRole('button', { name: 'Evidence' }).click();
      await expect(doctor.getByText('Observed')).toBeInViewport();
      await lens.resize(1440, 900);
      expect(await seriousViolations(page)).toEqual([]);
      await workspace.button('Probe all interfaces').click();
      await expect(page.getByRole('table').first()).toContainText('JSON-RPC');
      await lens.screenshots('doctor-grid');
      await workspace.tabs.filter({ hasText: 'hello' }).last().click();
      await cure('Resend as 1.0');
      // The composer has followed.
      await workspace.send('again', 'completed');
    });

    await test.step('a glued gateway path', async () => {
      await composer.connect(`${glued.url}/edge/tides`);
      await composer.send('hello');
      await expect(doctor).toContainText('/supportedInterfaces/0/url');
      await lens.screenshots('doctor-path');
      await workspace.button('Compare cards').click();
      await page.getByRole('textbox', { name: 'Other card' }).fill(agent.url);
      await workspace.button('Compare').click();
      await expect(page.getByText('/edge/tides/svc/tides/').first()).toBeVisible();
      await lens.screenshots('doctor-diff');
      await workspace.tabs.filter({ hasText: 'hello' }).last().click();
      await cure('Save as override');
      await workspace.run('New request');
      await workspace.send('again', 'completed');
    });
  } finally {
    await Promise.all([agent, mislabelled, glued].map((server) => server.close()));
  }
});

test('faults in a stream are shown, and a rule is muted and brought back', async ({ lens }) => {
  const { page } = lens;
  const workspace = new Workspace(page);
  const agent = await startScriptedAgent((call) => {
    if (call.operation === 'GetTask') return call.result(task('completed').task);
    call.events(task('working'), appended('Low ', {}, 'one'));
    call.raw(': tick\n\n');
    call.events(status('working', 'Neap '), status('working', 'tide'), { message: agentMessage('Ebb at noon') });
    call.end();
  });
  const rule = 'stream/message-in-task-stream';
  const finding = page.getByRole('article', { name: rule });
  const mute = () => finding.getByRole('button', { name: 'Mute this rule for this agent' }).click();
  const chip = workspace.events.filter({ hasText: 'Ebb at noon' }).getByText("Message inside a task's stream");

  try {
    await workspace.connect(agent.url);
    await workspace.send('hello', 'working');
    await expect(page.getByRole('alert').first()).toContainText('closed the stream while the task was still working');
    await expect(workspace.button('Subscribe')).toBeVisible();
    await expect(workspace.recording.getByTitle(/^The dialect/)).toHaveText('1.0');
    await lens.screenshots('faults-stream');
    await workspace.button('Get task').click();
    await expect(workspace.state).toHaveText('completed');
    await workspace.view('Artifacts');
    await expect(workspace.recording).toContainText(/1 appended to nothing.*missing from the task/);
    await lens.screenshots('faults-ledger');

    await workspace.view('Findings');
    await expect(finding).toContainText('§3.1.2 of 1.0; §7.2.1 of 0.3');
    await mute();
    await expect(finding).toBeHidden();
    await workspace.button('Undo').click();
    await mute();
    await expect(page.getByRole('region', { name: 'Muted rules' })).toContainText(rule);
    await expect(workspace.recording.getByRole('tab', { name: 'Findings' })).toHaveText(/2$/);
    await lens.screenshots('findings-muted');
    expect(await seriousViolations(page)).toEqual([]);
    await workspace.view('Timeline');
    await expect(workspace.events.filter({ hasText: 'Ebb at noon' })).toBeVisible();
    await expect(chip).toHaveCount(0);
    await expect(workspace.history.first()).not.toContainText('error');

    await workspace.view('Findings');
    await workspace.button(`Unmute ${rule}`).click();
    await workspace.view('Timeline');
    await expect(chip).toHaveCount(1);
  } finally {
    await agent.close();
  }
});
