import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { ROOT } from '../../scripts/root';
import type { Reply, Request } from '../../shared/host/link';
import { requestsIn } from '../support/net-log';
import { pageHost } from '../support/page-host';
import { expect, test } from '../support/window';

/** A server of our own that nothing in the page should reach. */
async function startOutsider() {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    response.setHeader('Access-Control-Allow-Origin', '*').end('outside');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

/** Calls the main process as a page that ignored the host interface could. */
function callOverIpc(page: Page, request: Request): Promise<Reply> {
  return page.evaluate(
    (call) =>
      new Promise<Reply>((resolve) => {
        const id = crypto.randomUUID();
        const { desktop } = window as any;
        desktop.listen((message: any) => message.i === id && resolve(message.r));
        desktop.post({ t: 'q', i: id, m: 'call', a: [call] });
      }),
    request,
  );
}

for (const mode of ['desktop', 'browser'] as const) {
  test.describe(mode, () => {
    test.use({ lensOptions: { mode } });

    test('the page runs only its own scripts, loads nothing from outside and opens only web links', async ({
      lens,
    }) => {
      const { page } = lens;
      const outsider = await startOutsider();

      await test.step('the policy refuses each kind of load', async () => {
        await page.evaluate((url) => {
          const refused = new Set<string>();
          Object.assign(window, { refused });
          addEventListener('securitypolicyviolation', (event) => refused.add(event.effectiveDirective));
          const add = (tag: string, members: object) =>
            document.body.append(Object.assign(document.createElement(tag), members));
          add('script', { textContent: 'window.ran = true' });
          add('script', { src: `${url}/script` });
          add('img', { src: `${url}/image` });
          add('video', { src: `${url}/video` });
          add('link', { rel: 'stylesheet', href: `${url}/style` });
          add('iframe', { src: `${url}/frame` });
          fetch(`${url}/fetch`).catch(() => {});
        }, outsider.url);
        await expect
          .poll(() => page.evaluate('[...refused].sort()'))
          .toEqual(['connect-src', 'frame-src', 'img-src', 'media-src', 'script-src-elem', 'style-src-elem']);
        expect(await page.evaluate('window.ran')).toBeUndefined();
      });

      await test.step('a sandboxed frame shows, styled, and stays offline', async () => {
        await page.evaluate((url) => {
          const frame = Object.assign(document.createElement('iframe'), { id: 'inert' });
          frame.setAttribute('sandbox', '');
          frame.srcdoc = `<style>p { color: rgb(1, 2, 3) }</style><p>Inert</p><img src="${url}/in-frame">`;
          document.body.append(frame);
        }, outsider.url);
        await expect(page.frameLocator('#inert').getByText('Inert')).toHaveCSS('color', 'rgb(1, 2, 3)');
      });

      await test.step('links of other schemes are refused', async () => {
        const host = await pageHost(page);
        for (const link of ['file:///nowhere', 'javascript:void 0', 'mailto:a@example.test', 'not a link']) {
          await expect(host.evaluate((each, url) => each.openLink(url), link)).rejects.toThrow('Only http and https');
        }
      });

      expect(outsider.requests).toEqual([]);
    });
  });
}

test('the window is sealed', async ({ lens }) => {
  const { page, app } = lens;
  const outsider = await startOutsider();

  await test.step('sandboxed and isolated, on the app protocol', async () => {
    expect(page.url()).toBe('app://a2a-lens/');
    expect(await page.evaluate('[typeof require, typeof process, Object.keys(desktop)]')).toEqual([
      'undefined',
      'undefined',
      ['post', 'listen', 'pathOf'],
    ]);
    const preferences = await app.evaluate(({ BrowserWindow }) =>
      (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
    });
  });

  await test.step('the protocol serves only the folder of the page', async () => {
    const paths = ['index.html', '../node/cli.js', '..%2fnode/cli.js', '%2e%2e/node/cli.js', '..\\node\\cli.js'];
    const statuses = await page.evaluate(
      (all) => Promise.all(all.map(async (path) => (await fetch(`app://a2a-lens/${path}`)).status)),
      paths,
    );
    expect(statuses).toEqual([200, 404, 404, 404, 404]);
  });

  await test.step('permissions are denied', async () => {
    expect(await page.evaluate('Notification.requestPermission()')).toBe('denied');
    for (const name of ['geolocation', 'camera', 'clipboard-read']) {
      expect(await page.evaluate(`navigator.permissions.query({ name: '${name}' }).then((p) => p.state)`)).toBe(
        'denied',
      );
    }
  });

  await test.step('inputs are checked, and files go only where the user pointed', async () => {
    const unpicked = join(lens.scratch, 'unpicked.txt');
    const refusals: [Request, RegExp][] = [
      [{ group: 'state', name: 'set', input: { key: 1 } }, /string/],
      [{ group: 'desktop', name: 'setTheme', input: { theme: 'plaid' } }, /dark/],
      [{ group: 'desktop', name: 'constructor' }, /no method/],
      [{ group: 'desktop', name: 'createAt', input: { path: unpicked } }, /not picked/],
      [{ group: 'desktop', name: 'createIn', input: { folder: lens.scratch, name: 'unpicked.txt' } }, /not picked/],
    ];
    for (const [request, reason] of refusals) expect((await callOverIpc(page, request)).error?.message).toMatch(reason);
    expect(existsSync(unpicked)).toBe(false);
  });

  await test.step('a web link goes to the system browser', async () => {
    await callOverIpc(page, { group: 'desktop', name: 'openLink', input: { url: `${outsider.url}/link` } });
    expect(await lens.openedLinks()).toEqual([`${outsider.url}/link`]);
  });

  await test.step('no new window and no navigation', async () => {
    expect(await page.evaluate((url) => window.open(url) === null, outsider.url)).toBe(true);
    const prevented = await app.evaluate(async ({ BrowserWindow }, url) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      const attempt = new Promise((resolve) =>
        webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
      );
      await webContents.executeJavaScript(`location.href = '${url}'`);
      return attempt;
    }, outsider.url);
    expect(prevented).toBe(true);
  });

  await test.step('another page in the same window is not heard', async () => {
    await app.evaluate(async ({ BrowserWindow }, url) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      // loadURL takes the end of an earlier, refused navigation for its own failure.
      await new Promise<void>((resolve) => {
        webContents.once('did-finish-load', () => resolve());
        webContents.loadURL('data:text/html,foreign').catch(() => {});
      });
      const arrived = new Promise((resolve) => webContents.ipc.once('a2a-lens', resolve));
      await webContents.executeJavaScript(
        `desktop.post({ t: 'q', m: 'call', a: [{ group: 'desktop', name: 'openLink', input: { url: '${url}' } }] })`,
      );
      await arrived;
    }, outsider.url);
    expect(await lens.openedLinks()).toHaveLength(1);
  });

  await test.step('even without its policy, the session reaches no network', async () => {
    const load = app.evaluate(({ BrowserWindow }, url) => BrowserWindow.getAllWindows()[0]!.loadURL(url), outsider.url);
    await expect(load).rejects.toThrow('ERR_BLOCKED_BY_CLIENT');
  });

  expect(outsider.requests).toEqual([]);
});

test.describe('with a network log', () => {
  const log = join(ROOT, '.cache/net-log.json');
  test.use({ lensOptions: { args: [`--log-net-log=${log}`] } });

  test('starting and typing make no request', async ({ lens }) => {
    await lens.page.getByRole('textbox', { name: 'Agent URL' }).pressSequentially('mispeled wurds');
    await lens.quit();
    expect(requestsIn(log)).toEqual([]);
  });
});
