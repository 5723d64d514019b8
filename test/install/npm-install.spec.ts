import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { ROOT } from '../../scripts/root';
import { run } from '../../scripts/run';
import { Lens } from '../support/lens';
import { talkToDemo } from '../support/talk-to-demo';
import { runEveryCommand } from './run-every-command';

const WINDOWS = process.platform === 'win32';
const NPM = [process.execPath, process.env.npm_execpath!];

const SOURCES: Record<string, (folder: string) => Promise<string>> = {
  async 'a packed tarball'(folder) {
    await run([...NPM, 'pack', '--silent', '--pack-destination', folder]);
    return join(folder, readdirSync(folder)[0]!);
  },
  'a git URL': async () => `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`installed from ${name}, every command works outside the checkout`, async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lens-install-'));
    await run([...NPM, 'install', '--global', '--prefix', folder, '--no-audit', '--no-fund', await source(folder)], {
      cwd: folder,
    });
    const installed = join(folder, WINDOWS ? '' : 'lib', 'node_modules/a2a-lens');
    expect(existsSync(join(folder, WINDOWS ? 'a2a-lens.cmd' : 'bin/a2a-lens'))).toBe(true);
    expect(existsSync(join(installed, 'node_modules/electron'))).toBe(false);

    const cli = join(installed, 'dist/node/cli.js');
    await runEveryCommand(cli, folder);

    const browser = await Lens.launch({ mode: 'browser', command: [process.execPath, cli] });
    await talkToDemo(browser.page).finally(() => browser.close());
    rmSync(folder, { recursive: true, force: true });
  });
}
