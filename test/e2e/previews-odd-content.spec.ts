import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Locator } from 'playwright';
import { landscapePng } from '../../electron/demo/samples/landscape-png';
import type { PartInit, Turn } from '../../electron/demo/turn';
import { PreviewDriver } from '../support/preview-driver';
import { startSdkAgent } from '../support/sdk-agent';
import { expect, test } from '../support/window';

const PNG = landscapePng(200, 120, 'dawn');
const HIDDEN = `a\u202eb${String.fromCodePoint(0xe0068, 0xe0069)}`;
const NAMES = ['../../up.txt', '/root.txt', '..\\..\\up.txt', '..', 'NUL', '.profile', 'photo\u202egnp.exe'];

const file = (content: string | Buffer, mediaType?: string): PartInit => ({ raw: Buffer.from(content), mediaType });

const ODD = {
  excel: file('\ufeffstop;km\r\nHütte;4,50\r\n', 'Text/CSV; header=present'),
  mislabelled: file(PNG, 'application/json'),
  twice: file(PNG.toString('base64'), 'image/png'),
  'cut off': file(PNG.subarray(0, PNG.length >> 1), 'image/png'),
  'bad pdf': file('%PDF-1.7\nand no more', 'application/pdf'),
  'bad json': file('{\n"km": NaN }', 'application/json'),
  hidden: { text: `["${HIDDEN}"]` },
  notes: file(`Open[^1]\n\n|stop|\n|-|\n${'|Larch Hut|\n'.repeat(120)}\n[^1]: In June\n`, 'text/markdown'),
  'long page': file(`${'<p>Step</p>'.repeat(3000)}<h1>The end</h1>`, 'text/html'),
  'huge page': file('<p>Step</p>'.repeat(100_000), 'text/html'),
  long: file(`${'x '.repeat(1_000_000)}the end`, 'text/plain'),
};

const pointingAt = (url: string) => ({
  html: file(
    `<link rel="preconnect" href="${url}"><link rel="stylesheet" href="${url}/sheet">
     <meta http-equiv="refresh" content="0;${url}/refresh"><style>@import "${url}/import";
     h1 { background: url(${url}/background) }</style><h1>Still</h1><img src="${url}/img">
     <a href="${url}/a">Link</a><form action="${url}/form"><button>Submit</button></form>
     <iframe src="${url}/frame"></iframe><video src="${url}/video"></video>
     <script>document.querySelector('h1').append(' ran'); fetch('${url}/script')</script>`,
    'text/html',
  ),
  svg: file(
    `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><script>fetch('${url}/svg')</script>
     <style>@import "${url}/svg-sheet";</style><image href="${url}/svg-image" width="9" height="9"/></svg>`,
    'image/svg+xml',
  ),
  markdown: file(`![Map](${url}/map) <img src="${url}/raw"> [Web](${url}/web) [Run](javascript:a)`, 'text/markdown'),
  playlist: file(`#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n${url}/part.ts\n`, 'audio/mpegurl'),
  ...Object.fromEntries(NAMES.map((filename, at) => [`name ${at}`, { ...file(filename), filename }])),
  link: { url: `${url}/linked.png`, filename: 'linked.png' },
});

test('previews grow with their chunks, explain odd content, and never make a request', async ({ lens }) => {
  const { page } = lens;
  const driver = new PreviewDriver(page);
  const { preview } = driver;

  const heard: string[] = [];
  const listener = createServer((request, response) => {
    heard.push(`${request.url}`);
    response.end(PNG);
  }).on('connection', () => heard.push('connection'));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;

  let turn!: Turn;
  let finish: (() => void) | undefined;
  const agent = await startSdkAgent({
    async executor(started) {
      (turn = started).open();
      await new Promise<void>((resolve) => (finish = resolve));
      started.status('COMPLETED');
    },
  });
  const add = (name: string, part: PartInit, chunk?: { append?: boolean }) =>
    turn.artifact({ artifactId: name, name, parts: [part] }, chunk);
  const addAll = (parts: Record<string, PartInit>) => Object.entries(parts).forEach(([name, part]) => add(name, part));

  try {
    await driver.connect(agent.url);
    await driver.send('go');
    await expect.poll(() => turn).toBeDefined();

    await test.step('no preview makes a request', async () => {
      addAll(pointingAt(url));
      await driver.open('html');
      const frame = preview.frameLocator('iframe');
      await frame.getByText('Link').click();
      await frame.getByText('Submit').click();
      await expect(frame.locator('h1')).toHaveText('Still');
      await driver.open('svg');
      await driver.showsImage(80);
      await driver.open('markdown');
      await expect(preview).toContainText(`Image not loaded: Map <img src="${url}/raw">`);
      await preview.getByText('Run').click();
      await preview.getByRole('link', { name: 'Web' }).click();
      await expect.poll(() => lens.openedLinks()).toEqual([`${url}/web`]);
      await driver.open('playlist');
      await driver.viewAs('Audio');
      await expect(preview.getByRole('alert')).toContainText('This is text, not audio.');
    });

    await test.step('file names stay in the folder', async () => {
      await driver.open('name 0');
      await preview.getByRole('button', { name: 'Save as' }).click();
      await expect.poll(() => readdirSync(lens.downloads)).toEqual(['up.txt']);
      await page.getByRole('button', { name: 'Save all' }).click();
      const report = 'Saved 11 files. Left out 1 link that you have not fetched.';
      await expect(page.getByText(report, { exact: true })).toBeVisible();
      const saved = readdirSync(lens.downloads);
      expect(saved).toHaveLength(12);
      expect(saved.filter((name) => !/^\w[\w ().]*$/.test(name))).toEqual([]);
      const texts = saved.map((name) => readFileSync(join(lens.downloads, name), 'utf8'));
      expect(texts).toEqual(expect.arrayContaining(NAMES));
    });

    await test.step('a link is fetched on a click', async () => {
      await driver.open('link');
      const fetchIt = page.getByRole('button', { name: 'Fetch and preview' });
      await expect(fetchIt).toBeVisible();
      expect(heard).toEqual([]);
      await fetchIt.click();
      await driver.showsImage(200);
      expect(heard).toEqual(['connection', '/linked.png']);
    });

    await test.step('growth', async () => {
      async function grow(name: string, [first, second]: PartInit[], half: Locator, whole: Locator) {
        add(name, first!, {});
        await driver.open(name);
        await expect(half).toBeVisible();
        add(name, second!, { append: true });
        await expect(whole).toBeVisible();
      }
      const cut = (bytes: Buffer, at: number, type: string) =>
        [bytes.subarray(0, at), bytes.subarray(at)].map((piece) => file(piece, type));
      const named = (role: 'heading' | 'cell' | 'gridcell' | 'treeitem', name: string) =>
        preview.getByRole(role, { name, exact: true });
      const answer = [{ text: '## Stops\n\n|a|b' }, { text: '|\n|-|-|\n|1|2*3*4|' }];
      await grow('answer', answer, named('heading', 'Stops'), named('cell', '2*3*4'));
      const csv = cut(Buffer.from('a,b\n1,Hütte'), 8, 'text/csv');
      await grow('table', csv, named('gridcell', 'H'), named('gridcell', 'Hütte'));
      const json = cut(Buffer.from('{"a":1,"b":2.50}'), 13, 'application/json');
      await grow('tree', json, named('treeitem', 'a: 1'), named('treeitem', 'b: 2.50'));
      await grow('image', cut(PNG, 20, 'image/png'), preview.getByRole('alert'), preview.getByText('200 × 120'));
    });

    await test.step('odd content', async () => {
      addAll(ODD);
      await driver.open('excel');
      await expect(preview.getByRole('columnheader')).toHaveText(['stop', 'km']);
      await expect(preview.getByRole('gridcell')).toHaveText(['Hütte', '4,50']);
      await driver.viewAs('Raw text');
      await expect(preview).toContainText('BOMstop;kmCRLF');

      await driver.open('mislabelled');
      await expect(preview).toContainText('Labelled application/json, but the content is image/png.');
      await driver.showsImage(200);

      await driver.open('twice');
      await expect(preview).toContainText('iVBORw0KGgo');
      await preview.getByRole('button', { name: 'Decode again' }).click();
      await driver.showsImage(200);

      for (const [name, reason] of [
        ['cut off', 'damaged or cut off'],
        ['bad pdf', 'This PDF cannot be opened'],
        ['bad json', 'line 2: “NaN” is not a JSON value'],
      ] as const) {
        await driver.open(name);
        await expect(preview.getByRole('alert')).toContainText(reason);
      }

      await driver.open('hidden');
      for (const view of ['JSON tree', 'JSON source', 'Plain text', 'Markdown', 'TSV table', 'Diff', 'Raw text']) {
        await driver.viewAs(view);
        await expect(preview.locator('mark'), view).toHaveText(['RLO', 'hidden: hi']);
      }
      await driver.viewAs('HTML page');
      await expect(preview.frameLocator('iframe').locator('body')).toContainText('a⟦RLO⟧b⟦hidden: hi⟧');

      await driver.open('notes');
      await preview.getByRole('button', { name: 'Enlarge' }).click();
      const enlarged = page.getByRole('dialog', { name: 'Enlarged preview' });
      await expect(enlarged.locator('sup').first()).toHaveText('1');
      await expect.poll(() => enlarged.locator('table').count()).toBeGreaterThan(1);
      await expect(enlarged.getByRole('columnheader')).toHaveCount(1);
      await enlarged.getByRole('group', { name: 'Markdown' }).press('End');
      await expect(enlarged.getByRole('note')).toContainText('In June');
      await page.keyboard.press('Escape');
      await expect(preview.getByRole('button', { name: 'Enlarge' })).toBeFocused();

      await driver.open('long page');
      await expect(preview.frameLocator('iframe').locator('p').first()).toBeVisible();
      await expect(preview.frameLocator('iframe').locator('h1')).toHaveCount(0);
      await preview.getByRole('button', { name: 'Show all' }).click();
      await expect(preview.frameLocator('iframe').locator('h1')).toHaveText('The end');
      await driver.open('huge page');
      await expect(preview).toContainText('The HTML page viewer takes files up to 1.0 MB.');
      await expect(preview).toHaveAttribute('data-view', 'source');

      await driver.open('long');
      const text = preview.getByRole('group', { name: 'Plain text' });
      await expect(async () => {
        await text.evaluate((list) => list.scrollTo(0, list.scrollHeight));
        await expect(text).toContainText('the end', { timeout: 500 });
      }).toPass();
      expect((await text.textContent())!.length).toBeLessThan(50_000);
    });
  } finally {
    finish?.();
    await agent.close();
    listener.close().closeAllConnections();
  }
});
