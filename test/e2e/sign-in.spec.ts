import type { Page } from '@playwright/test';
import { seriousViolations } from '../support/accessibility';
import { generateCertificates, PASSPHRASE } from '../support/certificates';
import { ComposerPage } from '../support/composer-page';
import { startGuardedAgent, startOAuthAgent, UNKNOWN_CALLER } from '../support/guarded-agent';
import { browse, DESKTOP_CLIENT, startIdentityProvider } from '../support/identity-provider';
import { PROXY_PASSWORD, startProxy } from '../support/proxy';
import { startSdkAgent } from '../support/sdk-agent';
import { searchFolder } from '../support/search-folder';
import { NO_SECRET_SERVICE, startSecretService } from '../support/secret-service';
import { expect, Lens, test } from '../support/window';
import { Workspace } from '../support/workspace';

const KEY = 'gate-Rowan-5be0a417';

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

async function send(page: Page, text: string) {
  await page.getByRole('tab', { name: /^Message/ }).click();
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill(text);
  await button(page, 'Send').click();
}

test('a 401 leads through the browser to a sign-in that outlasts a restart', async () => {
  const keyring = process.platform === 'linux' ? await startSecretService() : undefined;
  const provider = await startIdentityProvider();
  const booking = { id: 'book', name: 'Book a hut', description: 'Books a bed.', tags: ['hut'] };
  const agent = await startOAuthAgent(provider, {
    skills: [{ ...booking, securityRequirements: [{ schemes: { account: { list: ['trails:book'] } } }] }],
  });
  const lens = await Lens.launch({ env: keyring?.env });
  try {
    let { page } = lens;
    await new Workspace(page).connect(agent.url);
    await send(page, 'hello');
    await expect(page.getByText('This agent needs you to sign in')).toBeVisible();
    await lens.screenshots('sign-in-refused');
    await lens.resize(1024, 700);
    await expect(button(page, 'Sign in…')).toBeInViewport({ ratio: 1 });
    await button(page, 'Sign in…').click();

    const form = page.getByRole('dialog').getByRole('region', { name: 'account' });
    await form.getByLabel('Client ID').fill(DESKTOP_CLIENT);
    await expect(form.getByRole('checkbox', { name: 'trails:read' })).toBeChecked();
    await lens.screenshots('sign-in-form');
    expect(await seriousViolations(page)).toEqual([]);
    await form.getByRole('button', { name: /^Sign in at 127/ }).click();
    await expect.poll(() => lens.openedLinks()).toHaveLength(1);
    expect(await browse((await lens.openedLinks())[0]!)).toContain('return to A2A Lens');
    await form.getByText('JWT claims').click();
    await expect(form).toContainText('hiker');
    await button(page, 'Send again').click();
    await expect(page.getByRole('status', { name: 'Task state' })).toContainText(/completed/i);

    await page.getByRole('tab', { name: /^Auth/ }).click();
    await page.getByRole('combobox', { name: 'This request uses' }).click();
    await page.getByRole('option', { name: 'Its own bearer token' }).click();
    await page.getByLabel('Token', { exact: true }).fill(KEY);

    page = await lens.restart();
    await page.getByRole('tab', { name: /^Auth/ }).click();
    await expect(page.getByLabel('Token', { exact: true })).toHaveValue(KEY);
    await page.getByRole('combobox', { name: 'This request uses' }).click();
    await page.getByRole('option', { name: 'The agent’s sign-in' }).click();
    await expect(page.getByRole('region', { name: 'account' })).toContainText('ready');
    await lens.screenshots('sign-in-ready');
    await page.getByRole('combobox', { name: 'Sign in for' }).click();
    await page.getByRole('option', { name: 'Skill: Book a hut' }).click();
    await expect(page.getByText('The token lacks trails:book.')).toBeVisible();

    await send(page, `my token is ${provider.secrets.find((secret) => secret.startsWith('eyJ'))}`);
    await button(page, 'Send anyway').click();
    await expect(page.getByText(/my token is \*{20}/).first()).toBeVisible();
    await expect(page.getByRole('status', { name: 'Task state' })).toContainText(/completed/i);
    await lens.quit();
    expect(searchFolder(lens.home, [KEY, ...provider.secrets])).toEqual([]);
    expect(lens.errors).toEqual([]);
  } finally {
    await lens.close();
    await Promise.all([agent.close(), provider.close(), keyring?.close()]);
  }
});

test.describe('without a keychain', () => {
  test.use({ lensOptions: { env: NO_SECRET_SERVICE } });

  test('a card behind mutual TLS and a key is reached by hand', async ({ lens }) => {
    const { page } = lens;
    const certificates = generateCertificates();
    const tls = {
      key: certificates.read('server.key'),
      cert: certificates.read('server.pem'),
      clientCa: certificates.read('ca.pem'),
    };
    const plain = await startSdkAgent();
    const proxy = await startProxy();
    const extensions = [{ uri: 'urn:example:moon', required: true }];
    const secure = await startSdkAgent({
      tls: { ...tls, clientCa: undefined },
      card: { capabilities: { extensions } },
    });
    const card = {
      supportedInterfaces: [{ url: plain.addresses.rest, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' }],
    };
    const agent = await startGuardedAgent((headers) => (headers['x-gate'] === KEY ? undefined : UNKNOWN_CALLER), {
      tls,
      card,
      guardsCard: true,
    });
    try {
      await new Workspace(page).connect(agent.url);
      await button(page, 'Certificates…').click();
      await page.getByRole('switch', { name: 'Check certificates' }).click();
      const choosing = page.waitForEvent('filechooser');
      await button(page, 'Choose files…').click();
      await (await choosing).setFiles(certificates.path('client.p12'));
      await page.getByLabel('Passphrase').fill('guess');
      await button(page, 'Use certificate').click();
      await expect(page.getByText('The passphrase of the PKCS#12 file is wrong.')).toBeVisible();
      await page.getByLabel('Passphrase').fill(PASSPHRASE);
      await page.keyboard.press('Enter');
      await expect(page.getByRole('region', { name: 'Client certificate' })).toContainText('CN=client');
      await button(page, 'Connect again').click();

      await button(page, 'Sign in…').click();
      await button(page, 'Add by hand').click();
      await page.getByRole('menuitem', { name: 'API key' }).click();
      await page.getByLabel('Name', { exact: true }).fill('X-Gate');
      await page.getByLabel('Key', { exact: true }).fill(KEY);
      if (process.platform === 'linux') await expect(page.getByRole('dialog')).toContainText('secrets stay in memory');
      await button(page, 'Connect again').click();

      await send(page, 'hello');
      await expect(page.getByRole('dialog')).toContainText(`${plain.url} is not encrypted`);
      await lens.screenshots('sign-in-consent');
      await button(page, 'Allow').click();
      await expect(page.getByRole('status', { name: 'Task state' })).toContainText(/completed/i);
      await expect(button(page, 'Certificates not checked')).toBeVisible();
      await page.getByRole('tab', { name: /^Wire/ }).last().click();
      await button(page, 'Reveal').click();
      await expect(page.getByRole('dialog')).toContainText(KEY);
      await page.keyboard.press('Escape');

      await test.step('gRPC over TLS, with a CA of its own and through a proxy', async () => {
        const workspace = new Workspace(page);
        await workspace.connect(secure.url);
        await button(page, 'Certificates…').click();
        const choosingCa = page.waitForEvent('filechooser');
        await button(page, 'Trust a CA…').click();
        await (await choosingCa).setFiles(certificates.path('ca.pem'));
        await expect(page.getByRole('region', { name: 'Server certificate' })).toContainText('Lens-test-CA');
        await button(page, 'Proxy…').click();
        await new ComposerPage(page).choose('For every agent and binding', 'This proxy');
        await page.getByLabel('Proxy URL').fill(proxy.url);
        await lens.screenshots('proxy');
        await page.getByLabel('Proxy URL').press('Enter');
        await button(page, 'Connect again').click();
        await expect(workspace.message).toHaveValue('');
        await workspace.choose(/^Interface:/, 'gRPC · 1.0');
        await workspace.send('hello', 'completed');
        expect(proxy.passed).toContain(`CONNECT ${new URL(secure.addresses.grpc).host}`);
        await workspace.view('Wire');
        const exchange = page.getByRole('group', { name: 'Exchange' });
        await expect(exchange).toContainText(/Requested\s*urn:example:moon/);
        await expect(exchange).toContainText(/TLSv1\.3.*CN=server.*CN=Lens-test-CA/);
        await expect(exchange).not.toContainText('Not trusted');
      });
      expect(searchFolder(lens.home, [KEY, PASSPHRASE, PROXY_PASSWORD])).toEqual([]);
    } finally {
      await Promise.all([agent.close(), plain.close(), secure.close(), proxy.close()]);
      certificates.remove();
    }
  });

  test('a task that requires auth goes on once a token is given', async ({ lens }) => {
    const { page } = lens;
    const workspace = new Workspace(page);
    await button(page, 'Try the demo agent').first().click();
    await workspace.send('auth', 'auth required');
    await page.getByRole('group', { name: 'The agent is waiting' }).getByRole('button').first().click();
    await page.getByLabel('Token', { exact: true }).fill(KEY);
    await lens.screenshots('sign-in-auth-required');
    await send(page, 'go on');
    await expect(workspace.state).toHaveText('completed');
  });
});
