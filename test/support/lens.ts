import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from 'playwright';
import { ROOT } from '../../scripts/root';
import { findDisplay, findElectron, SANDBOX_FLAGS } from '../../scripts/runtime';
import { LOOPBACK_ONLY } from './net-log';
import { serveWeb, type Served } from './serve-web';

export interface LensOptions {
  mode?: 'desktop' | 'browser';
  env?: Record<string, string>;
  /** For Electron's command line. */
  args?: string[];
  /** The `a2a-lens` that serves browser mode, if not the one built here. */
  command?: string[];
}

const SIZES = [
  [1440, 900],
  [1024, 700],
] as const;

/** The built app in the real window or in browser mode, with a home folder of its own. */
export class Lens {
  page!: Page;
  app!: ElectronApplication;
  /** In browser mode, the `a2a-lens web` process. */
  server?: Served;
  /** The window's bounds as the app opened it, before it got the tests' usual size. */
  openedAt?: Electron.Rectangle;
  /** Exceptions that the page did not catch. */
  readonly errors: string[] = [];
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), 'lens-test-')));
  readonly home = join(this.scratch, 'home');
  /** Everything saved lands here, in both modes: the desktop's save and folder dialogs answer with this folder. */
  readonly downloads = join(this.scratch, 'downloads');
  private display!: Awaited<ReturnType<typeof findDisplay>>;

  private constructor(private readonly options: LensOptions) {}

  static async launch(options: LensOptions = {}): Promise<Lens> {
    const lens = new Lens(options);
    mkdirSync(lens.downloads);
    lens.display = await findDisplay();
    await lens.start().catch(async (error) => {
      await lens.close();
      throw error;
    });
    return lens;
  }

  /** The environment of this app, for another process that should share its home and display. */
  get env(): Record<string, string> {
    return {
      ...this.display.env,
      // Keeps tests out of the developer's own keyring on Linux.
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      A2A_LENS_HOME: this.home,
      DOWNLOADS: this.downloads,
      ...this.options.env,
    };
  }

  /** Quits and starts again on the same home. `page` and `app` are then new. */
  async restart(): Promise<Page> {
    await this.quit();
    await this.start();
    return this.page;
  }

  async quit(): Promise<void> {
    await this.app?.close();
    await this.server?.stop();
  }

  async close(): Promise<void> {
    await this.quit();
    this.display.stop();
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  async resize(width: number, height: number): Promise<void> {
    await this.page.setViewportSize({ width, height });
  }

  /** Writes NAME-light-1440.png and so on: both themes at both sizes. */
  async screenshots(name: string, folder = join(ROOT, 'test-results/screenshots')): Promise<void> {
    for (const [width, height] of SIZES) {
      await this.resize(width, height);
      for (const colorScheme of ['light', 'dark'] as const) {
        await this.page.emulateMedia({ colorScheme });
        await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
        await this.page.screenshot({
          path: join(folder, `${name}-${colorScheme}-${width}.png`),
          animations: 'disabled',
        });
      }
    }
    await this.page.emulateMedia({ colorScheme: 'light' });
    await this.resize(...SIZES[0]);
  }

  /** Makes the desktop's folder dialog answer with another folder. */
  async answerFolderDialog(folder: string): Promise<void> {
    await this.app.evaluate(({ dialog }, answer) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [answer] });
    }, folder);
  }

  /** The links that the desktop app has handed to the system's browser, which tests never really open. */
  openedLinks(): Promise<string[]> {
    return this.app.evaluate(() => Reflect.get(globalThis, 'openedLinks'));
  }

  private async start(): Promise<void> {
    const inBrowser = this.options.mode === 'browser';
    if (inBrowser) this.server = await serveWeb(this.env, this.options.command);
    // Left to find Electron itself, Playwright holds the app back until it has attached; with a path it can miss the page.
    const { fallback } = findElectron();
    if (fallback) process.env.ELECTRON_OVERRIDE_DIST_PATH = fallback.folder;
    this.app = await _electron.launch({
      args: [
        inBrowser ? join(ROOT, 'test/support/plain-browser.cjs') : ROOT,
        ...SANDBOX_FLAGS,
        LOOPBACK_ONLY,
        ...(this.options.args ?? []),
      ],
      env: { ...(process.env as Record<string, string>), ...this.env },
    });
    this.page = await this.app.firstWindow();
    this.page.setDefaultTimeout(30_000);
    this.page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    this.openedAt = await this.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds());
    await this.resize(...SIZES[0]);
    if (this.server) await this.page.goto(this.server.url);
    else await this.answerSystemDialogs();
    await this.page.waitForLoadState();
  }

  private async answerSystemDialogs(): Promise<void> {
    await this.answerFolderDialog(this.downloads);
    await this.app.evaluate(
      ({ dialog, shell }, folder) => {
        const openedLinks: string[] = [];
        Object.assign(globalThis, { openedLinks });
        shell.openExternal = async (url) => void openedLinks.push(url);
        dialog.showSaveDialog = async (...args: unknown[]) => ({
          canceled: false,
          filePath: folder + (args.at(-1) as { defaultPath: string }).defaultPath,
        });
      },
      join(this.downloads, '/'),
    );
  }
}
