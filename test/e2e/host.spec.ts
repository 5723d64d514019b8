import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/root';
import { start } from '../../scripts/run';
import { findElectron, SANDBOX_FLAGS } from '../../scripts/runtime';
import { pageHost } from '../support/page-host';
import { expect, test, type Lens } from '../support/window';

const SIZE = 3_500_000;

const saved = (lens: Lens) => readdirSync(lens.downloads).sort();

/** What both hosts do alike. */
async function saveAndPick(lens: Lens) {
  const host = await pageHost(lens.page);

  await test.step("an engine's refusal arrives as a UserError with its code", async () => {
    const refusal = await host.evaluate((each) =>
      each.engine.state.get({ key: 1 as never }).catch(({ name, code }) => ({ name, code })),
    );
    expect(refusal).toEqual({ name: 'UserError', code: 'usage' });
  });

  await test.step('a body is saved slice by slice, inside the folder whatever its name', async () => {
    await host.evaluate(
      (each, size) =>
        each.saveFile({
          name: '../sliced.bin',
          content: {
            size,
            read: async (offset, length) => Uint8Array.from({ length }, (_, at) => (offset + at) % 251),
          },
        }),
      SIZE,
    );
    await expect.poll(() => saved(lens)).toEqual(['sliced.bin']);
    const expected = Uint8Array.from({ length: SIZE }, (_, at) => at % 251);
    await expect.poll(() => readFileSync(join(lens.downloads, 'sliced.bin')).equals(expected)).toBe(true);
  });

  await test.step('a picked file has a path that holds its bytes', async () => {
    const original = join(lens.downloads, 'sliced.bin');
    const chooser = lens.page.waitForEvent('filechooser');
    const picked = host.evaluate(async (each) => each.pathOf((await each.pickFiles())[0]!));
    await (await chooser).setFiles(original);
    expect(readFileSync(await picked).equals(readFileSync(original))).toBe(true);
  });

  await test.step('a file that the engine writes is saved', async () => {
    await lens.page.exposeFunction('write', (path: string) => writeFileSync(path, 'written'));
    await host.evaluate((each) => each.saveWritten('export.txt', (window as any).write));
    await expect(() => expect(readFileSync(join(lens.downloads, 'export.txt'), 'utf8')).toBe('written')).toPass();
  });
  return host;
}

test('the desktop host saves, picks, runs menus, takes opened files and survives a crash', async ({ lens }) => {
  const { app, page } = lens;
  const host = await saveAndPick(lens);
  const read = (name: string) => readFileSync(join(lens.downloads, name), 'utf8');

  await test.step('saving many replaces nothing', async () => {
    await host.evaluate((each) =>
      each.saveFiles([
        { name: 'export.txt', content: 'second' },
        { name: '../../export.txt', content: 'third' },
      ]),
    );
    expect(['export.txt', 'export (2).txt', 'export (3).txt'].map(read)).toEqual(['written', 'second', 'third']);
  });

  await test.step('a save that fails leaves the old file whole', async () => {
    const before = saved(lens);
    const failing = host.evaluate((each) =>
      each.saveFile({
        name: 'export.txt',
        content: { size: 9, read: async (offset) => new Uint8Array(offset ? 0 : 4) },
      }),
    );
    await expect(failing).rejects.toThrow('ended after 4 of its 9 bytes');
    expect(saved(lens)).toEqual(before);
    expect(read('export.txt')).toBe('written');
  });

  await test.step('text is copied', async () => {
    await host.evaluate((each) => each.copyText('task-7'));
    expect(await app.evaluate(({ clipboard }) => clipboard.readText())).toBe('task-7');
  });

  await test.step('a native menu item runs its command', async () => {
    await host.evaluate((each) => {
      each.onCommand((id) => (document.title = `ran ${id}`));
      each.setCommands([{ id: 'probe', title: 'Probe', menu: 'Agent', shortcut: 'Mod+Shift+P' }]);
    });
    await expect(() =>
      app.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('probe')!.click()),
    ).toPass();
    await expect(page).toHaveTitle('ran probe');
  });

  await test.step('a second instance hands over its file and ends', async () => {
    await page.evaluate(() => {
      (window as any).desktop.listen(
        ({ r }: any) => String(r?.value).endsWith('.a2atrace') && (document.title = r.value[0]),
      );
    });
    await host.evaluate((each) => void each.onOpenFile(() => {}));
    const second = start([findElectron().executable, ROOT, ...SANDBOX_FLAGS, 'sent.a2atrace'], {
      env: lens.env,
      cwd: lens.scratch,
      stdio: 'ignore',
    });
    expect(await once(second, 'exit')).toEqual([0, null]);
    await expect(page).toHaveTitle(join(lens.scratch, 'sent.a2atrace'));
  });

  await test.step('an exception in the main process is shown, and halts nothing', async () => {
    await app.evaluate(() => {
      setTimeout(() => {
        throw new Error('Out of the blue.');
      });
    });
    await expect(page.getByRole('alert').getByText('a fault of its own: Out of the blue.')).toBeVisible();
  });

  await test.step('a crashed page comes back', async () => {
    const address = await app.evaluate(async ({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      const loaded = new Promise<void>((resolve) => webContents.once('did-finish-load', resolve));
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      await loaded;
      return webContents.executeJavaScript('location.href');
    });
    expect(address).toBe('app://a2a-lens/');
  });

  await test.step('the window reopens at its last size', async () => {
    await app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]!.setBounds({ x: 40, y: 60, width: 900, height: 600 }),
    );
    await lens.quit();
    const { bounds } = JSON.parse(readFileSync(join(lens.home, 'window/window.json'), 'utf8'));
    expect(bounds).toMatchObject({ width: 900, height: 600 });
    await lens.restart();
    expect(lens.openedAt).toMatchObject({ width: 900, height: 600 });
  });
});

test.describe('browser mode', () => {
  test.use({ lensOptions: { mode: 'browser' } });

  test('saves, picks, and says when its server has gone', async ({ lens }) => {
    const host = await saveAndPick(lens);
    expect(await host.evaluate((each) => each.kind)).toBe('browser');

    await lens.server!.stop();
    await expect(lens.page.getByText('The connection to A2A Lens was lost').first()).toBeVisible();
    await expect(host.evaluate((each) => each.engine.state.get({ key: 'any' }))).rejects.toThrow('connection');
  });
});
