import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium, expect, test, type Page } from '@playwright/test';
import { run, start, tool } from '../../scripts/run';
import { findDisplay, SANDBOX_FLAGS } from '../../scripts/runtime';
import { LOOPBACK_ONLY, requestsIn } from '../support/net-log';
import { talkToDemo } from '../support/talk-to-demo';

// Outside the checkout, where a file missing from the package could be found in node_modules instead.
const scratch = mkdtempSync(join(tmpdir(), 'lens-package-'));
const output = join(scratch, 'release');
const ARCH = process.arch === 'x64' ? '' : `-${process.arch}`;
const executable = join(
  output,
  process.platform === 'darwin'
    ? `mac${ARCH}/A2A Lens.app/Contents/MacOS/A2A Lens`
    : process.platform === 'win32'
      ? `win${ARCH}-unpacked/A2A Lens.exe`
      : `linux${ARCH}-unpacked/a2a-lens-desktop`,
);

test.beforeAll(() => run([...tool('tsx'), 'scripts/package.ts', '--dir', `-c.directories.output=${output}`]));
test.afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** Playwright's Electron launcher needs the inspect fuse, which is off, so this goes through Chromium's own port. */
async function withApp(use: (page: Page) => Promise<void>): Promise<void> {
  const log = join(scratch, 'net-log.json');
  const display = await findDisplay();
  const app = start(
    [executable, '--remote-debugging-port=0', `--log-net-log=${log}`, LOOPBACK_ONLY, ...SANDBOX_FLAGS],
    {
      env: { ...display.env, DBUS_SESSION_BUS_ADDRESS: 'disabled:', A2A_LENS_HOME: join(scratch, 'home') },
      cwd: scratch,
      stdio: ['ignore', 'inherit', 'pipe'],
    },
  );
  const ended = once(app, 'exit');
  try {
    const endpoint = await new Promise<string>((resolve, reject) => {
      createInterface(app.stderr!).on('line', (line) => {
        const found = /ws:\/\/\S+/.exec(line);
        if (found) resolve(found[0]);
        else if (!/dbus|GLES|GPU/.test(line)) console.error(line);
      });
      void ended.then((status) => reject(new Error(`The app ended with ${status}.`)));
    });
    // Attaching in the middle of the first navigation can hang.
    const targets = `http://${new URL(endpoint).host}/json/list`;
    await expect
      .poll(async () => (await fetch(targets)).json())
      .toMatchObject([{ url: 'app://a2a-lens/', title: expect.stringContaining('A2A Lens') }]);
    const [context] = (await chromium.connectOverCDP(endpoint)).contexts();
    const page = context!.pages()[0]!;
    page.setDefaultTimeout(30_000);
    await use(page);
    await page.close();
    expect(await ended).toEqual([0, null]);
    expect(requestsIn(log)).toEqual([]);
  } finally {
    app.kill();
    display.stop();
  }
}

test('the fuses are set', async () => {
  const wire = await getCurrentFuseWire(executable);
  const isOn = (name: keyof typeof FuseV1Options) => wire[FuseV1Options[name]] === '1'.charCodeAt(0);
  const off = [
    'RunAsNode',
    'EnableNodeOptionsEnvironmentVariable',
    'EnableNodeCliInspectArguments',
    'GrantFileProtocolExtraPrivileges',
  ] as const;
  expect(off.filter(isOn)).toEqual([]);
  expect([isOn('OnlyLoadAppFromAsar'), isOn('EnableEmbeddedAsarIntegrityValidation')]).toEqual([true, true]);
});

test("it holds this system's native files and no others", () => {
  const native = readdirSync(output, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.node'));
  expect(native.map((path) => basename(path).split('.')[0]).sort()).toEqual(['keyring']);
  for (const path of native) expect(path).toContain(`${process.platform}-${process.arch}`);
});

test('the main story runs, and is there after a restart', async () => {
  await withApp(talkToDemo);
  await withApp(async (page) => {
    await expect(page.getByRole('status', { name: 'Task state' })).toContainText(/completed/i);
    await expect(page.getByText('Larch Ridge Loop').first()).toBeVisible();
  });
});
