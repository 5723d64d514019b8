import type { Page } from '@playwright/test';
import { CARD_PATH } from '../../shared/card/address';
import { seriousViolations } from '../support/accessibility';
import { card10, createSigner, rpcAt, SKILL, startSite } from '../support/cards';
import { expect, test } from '../support/window';

async function connect(page: Page, address: string) {
  await page.getByRole('textbox', { name: 'Agent URL' }).fill(address);
  await page.getByRole('button', { name: 'Connect', exact: true }).click();
}

test('a card is read, checked, corrected, trusted and compared', async ({ lens }) => {
  const { page } = lens;
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const section = (name: string) =>
    page.getByRole('tablist', { name: 'Card sections' }).getByRole('tab', { name }).click();
  const site = await startSite();
  const { key, sign } = await createSigner();
  const card = card10({
    ...rpcAt('http://0.0.0.0:1/rpc'),
    provider: { organization: 'Harbour Office', url: 'https://harbour.example' },
    capabilities: {
      streaming: true,
      extensions: [{ uri: 'urn:example:moon', description: 'Adds the moon.', required: true }],
    },
    defaultOutputModes: ['text', 'image/png'],
    securitySchemes: { staff: { apiKeySecurityScheme: { location: 'header', name: 'X-Staff' } } },
    securityRequirements: [{ schemes: { staff: {} } }],
    skills: [
      { ...SKILL, examples: ['When is high water?'] },
      { ...SKILL, id: 'moorings', name: 'Moorings', description: 'Finds a free buoy.' },
    ],
  });
  const signed = await sign(card, { jku: `${site.url}/keys` });
  site.pages['/keys'] = { body: { keys: [key] } };
  site.pages[CARD_PATH] = { body: signed, headers: { 'cache-control': 'max-age=600', etag: '"a"' } };
  site.pages['/direct.json'] = { body: { ...card, ...rpcAt('http://127.0.0.1:1/inner') } };
  site.pages['/all.json'] = { body: ['direct.json', card10({ name: 'Reef Watch' }), 7] };

  try {
    await test.step('the page says where calls go, and takes an override', async () => {
      await connect(page, site.url);
      await page.getByRole('tab', { name: 'Tide Clock · Card' }).click();
      await expect(page.getByText('A 1.0 client can use it')).toBeVisible();
      await expect(page.getByText('A 0.3 client cannot use it')).toBeVisible();
      await expect(page.locator('.squiggly-warning').first()).toBeVisible();
      await lens.screenshots('card-overview');
      expect(await seriousViolations(page)).toEqual([]);
      await button(`Call 127.0.0.1:${site.port} instead`).click();
      await expect(page.getByRole('region', { name: 'Addresses' })).toContainText(`${site.url}/rpc`);
    });

    await test.step('the card’s own key can be trusted', async () => {
      await button('Card signature intact, own key').click();
      await expect(page.getByRole('region', { name: 'Canonical bytes' })).toContainText('{"capabilities":');
      await lens.screenshots('card-signatures');
      await button('Trust this key for this agent').click();
      await expect(button('Card signature verified')).toBeVisible();
    });

    await test.step('an edit of the source is checked again', async () => {
      await section('Findings');
      const mode = page.getByRole('article', { name: 'card/mode-not-media-type' });
      await mode.getByRole('button', { name: 'Show in source' }).click();
      await lens.screenshots('card-findings');
      await page.getByRole('textbox', { name: 'Card source' }).focus();
      await page.keyboard.press('ArrowRight');
      await page.keyboard.press('ArrowLeft');
      await page.keyboard.insertText('/plain');
      await expect(mode).toBeHidden();
      await expect(page.getByRole('article', { name: 'signature/invalid' })).toBeVisible();
      await button('Revert').click();
      await expect(mode).toBeVisible();
    });

    await test.step('a change shows as a diff, and so does another card', async () => {
      site.pages[CARD_PATH] = { body: { ...signed, description: 'Tells tides and currents.' } };
      await button('Refresh').click();
      await expect(button('Card signature does not match')).toBeVisible();
      await section('Changes');
      await expect(page.getByText('its version is still 2.1.0')).toBeVisible();
      await expect(page.getByRole('region', { name: 'Diff', exact: true })).toContainText('currents');
      await lens.screenshots('card-changes');
      expect(await seriousViolations(page)).toEqual([]);
      await page.getByRole('textbox', { name: 'Other card' }).fill(`${site.url}/direct.json`);
      await button('Compare').click();
      await expect(page.getByRole('region', { name: 'Differences' })).toContainText('/supportedInterfaces/0/url');
    });

    await test.step('an agent is added from a catalogue', async () => {
      await connect(page, `${site.url}/all.json`);
      await page.getByRole('article', { name: 'Reef Watch' }).getByRole('button', { name: 'Add' }).click();
      await expect(button('Open card')).toBeVisible();
      await lens.screenshots('card-catalogue');
      await button('Open card').click();
      await expect(page.getByRole('heading', { name: 'Reef Watch' })).toBeVisible();
    });

    await test.step('the extended card follows sign-in', async () => {
      await page.keyboard.press('ControlOrMeta+K');
      await page.keyboard.type('demo agent');
      await page.keyboard.press('Enter');
      await page.getByRole('tab', { name: 'Demo Trail Guide · Card' }).click();
      const security = page.getByRole('region', { name: 'Security' });
      await security.getByLabel('Token', { exact: true }).fill('any-member-token');
      await page.keyboard.press('Enter');
      await page.getByRole('region', { name: 'Capabilities' }).scrollIntoViewIfNeeded();
      await lens.screenshots('card-security');
      await section('Extended');
      await expect(page.getByRole('region', { name: 'Against the public card' })).toContainText(/added\s*\/skills\//);
      await lens.screenshots('card-extended');
    });
  } finally {
    site.close();
  }
});
