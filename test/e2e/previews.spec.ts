import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import { SAMPLES } from '../../electron/demo/samples/samples';
import { seriousViolations } from '../support/accessibility';
import { PreviewDriver } from '../support/preview-driver';
import { expect, test } from '../support/window';

const AUDITED = ['plan.md', 'waypoints.csv', 'permit.pdf', 'survey.json', 'detour.diff', 'corrupt.png'];

async function expectPlayable(player: Locator): Promise<void> {
  await expect.poll(() => player.evaluate((media: HTMLMediaElement) => media.duration)).toBeGreaterThan(0);
}

test('each file of the demo agent opens in its viewer, and is saved unchanged', async ({ lens }) => {
  const { page } = lens;
  const driver = new PreviewDriver(page);
  const { preview } = driver;
  const token = (name: string) => preview.locator(`[data-token="${name}"]`);
  const press = (name: string) => preview.getByRole('button', { name, exact: true }).click();
  const demo = await startDemoAgent();

  const checks: Record<string, () => Promise<void>> = {
    async 'plan.md'() {
      await expect(preview.getByRole('heading', { name: 'Larch Ridge Loop' })).toBeVisible();
      await expect(preview.getByRole('table')).toContainText('Larch Hut');
      await expect(preview.locator('pre [data-token]').first()).toBeAttached();
    },
    async 'summit.png'() {
      await driver.showsImage(720);
      await press('Actual size');
      await press('Zoom in');
      await expect(preview.locator('img')).toHaveCSS('width', '1080px');
      await press('Fit');
    },
    'profile.svg': () => driver.showsImage(720),
    async 'waypoints.csv'() {
      await expect(preview.getByRole('columnheader')).toHaveText(['stop', 'km', 'metres', 'arrive', 'note']);
      await expect(preview.getByRole('gridcell', { name: 'Larch Hut', exact: true })).toBeVisible();
    },
    'forecast.tsv': () => expect(preview).toContainText('24 rows · 4 columns · separated by tabs'),
    async 'permit.pdf'() {
      await expect(preview).toContainText('2 pages');
      await expect(preview.getByRole('group', { name: 'Page 1' })).toContainText('Larch Ridge Loop');
      const colours = await preview
        .locator('canvas')
        .first()
        .evaluate((canvas: HTMLCanvasElement) => {
          const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
          return new Set(new Uint32Array(data.buffer)).size;
        });
      expect(colours).toBeGreaterThan(10);
    },
    'brochure.html': () =>
      expect(preview.frameLocator('iframe').locator('h1')).toHaveCSS('color', 'rgb(255, 255, 255)'),
    async 'notes.txt'() {
      await expect(preview).toContainText('ようこそ 🥾');
      await press('Copy');
      await expect.poll(() => lens.app.evaluate(({ clipboard }) => clipboard.readText())).toContain('ようこそ 🥾\n');
      await driver.viewAs('Raw text');
      await expect(preview.locator('[data-ending]').first()).toHaveText('LF');
    },
    async 'survey.json'() {
      await driver.viewAs('JSON source');
      await expect(token('number').getByText('12.50')).toBeVisible();
      await driver.viewAs('JSON tree');
      await expect(preview.getByRole('treeitem', { name: 'surveyId: 9007199254740993' })).toBeVisible();
      await preview.getByRole('treeitem', { name: 'summit' }).click();
      await page.keyboard.press('ArrowLeft');
      await expect(preview.getByRole('treeitem', { name: 'latitude' })).toBeHidden();
    },
    'track.jsonl': () => expect(preview.getByRole('treeitem', { name: '#2: {4 keys}' })).toBeVisible(),
    'route.xml': () => expect(token('name').first()).toHaveText('route'),
    'packing.yaml': () => expect(token('comment')).toContainText('Weights are in grams'),
    'pace.py': () => expect(token('keyword').first()).toHaveText('from'),
    'detour.diff': () => expect(preview.locator('[data-change="removed"]')).toHaveText([/Wade/, /spring/]),
    'hut-bell.wav': () => expectPlayable(preview.locator('audio')),
    'sunrise.webm': () => expectPlayable(preview.locator('video')),
    'altimeter.bin': () => expect(preview.getByRole('list', { name: 'Hex' })).toContainText('41 4c 54 4c 4f 47'),
    async 'corrupt.png'() {
      await expect(preview.getByRole('alert')).toContainText('damaged or cut off');
      await expect(preview.getByRole('list', { name: 'Hex' })).toContainText('89 50 4e 47');
    },
    'panorama.png': () => driver.showsImage(1200),
    async 'postcard.png'() {
      await page.getByRole('button', { name: 'Fetch and preview' }).click();
      await driver.showsImage(600);
    },
    summary: () => expect(preview.getByRole('treeitem', { name: 'closure: null' })).toBeVisible(),
  };

  try {
    await driver.connect(demo.url);
    await driver.send('files');
    await driver.completed();
    for (const [name, check] of Object.entries(checks)) {
      await test.step(name, async () => {
        await driver.open(name);
        await check();
        if (process.env.SCREENSHOTS) await lens.screenshots(`viewer-${name}`);
        if (AUDITED.includes(name)) expect(await seriousViolations(page)).toEqual([]);
      });
    }

    await page.getByRole('button', { name: 'Save all' }).click();
    await expect(page.getByText('Saved 21 files.', { exact: true })).toBeVisible();
    for (const { filename, content } of SAMPLES) {
      expect(readFileSync(join(lens.downloads, filename)).equals(content()), filename).toBe(true);
    }
    expect(readdirSync(lens.downloads)).toContain('data.json');

    await test.step('a finding leads to its field', async () => {
      await driver.send('misbehave');
      await page.getByRole('tab', { name: /^Findings/ }).click();
      const finding = page.getByRole('article').filter({ hasText: 'artifact/chunk-after-last' });
      await finding.getByRole('button', { name: 'Show event' }).click();
      const field = preview.getByRole('treeitem', { name: 'append: true', selected: true });
      await expect(field).toBeInViewport();
    });
  } finally {
    await demo.close();
  }
});
