import { fileURLToPath } from 'node:url';
import { app, session } from 'electron';
import { messageOf } from '../../shared/user-error';
import { createEngine } from '../engine/engine';
import { FileWriter } from '../host/file-writer';
import { servePage } from '../host/serve-page';
import { APP_ORIGIN, createPageSession } from './app-protocol';
import { createWindow } from './create-window';
import { desktopGroup } from './desktop-group';
import { ipcChannel } from './ipc-channel';
import { setMenus } from './menus';
import type { OpenedFiles } from './opened-files';

const built = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Opens the window and joins it to the engine, until the app quits. */
export async function runDesktop(opened: OpenedFiles): Promise<void> {
  const runCommand = (id: string): void => link.emit('host.command', { id });
  setMenus([], runCommand);
  const window = createWindow(createPageSession(built('../renderer/')), built('../preload/preload.cjs'));
  void window.loadURL(`${APP_ORIGIN}/`).catch(console.error);

  const engine = createEngine({
    workerUrl: new URL('./worker.js', import.meta.url),
    resolveProxy: (url) => session.defaultSession.resolveProxy(url),
  });
  const files = new FileWriter();
  const groups = { files: files.group, desktop: desktopGroup({ window, files, opened, runCommand }) };
  const link = servePage(engine, groups, ipcChannel(window.webContents, APP_ORIGIN));
  // Electron's own dialog would halt this thread, and every running call with it, until someone closed it.
  process.on('uncaughtException', (error) => {
    console.error(error);
    engine.core.emit('notice', { message: `A2A Lens met a fault of its own: ${messageOf(error)}` });
  });

  const comeForward = (): void => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
  };
  app.on('second-instance', comeForward);
  opened.on('added', () => {
    link.emit('host.filesOpened');
    comeForward();
  });
  // When Windows logs off or shuts down, it ends the app without quitting it, so nothing would be saved.
  window.on('session-end', () => app.quit());
  app.once('will-quit', async (event) => {
    event.preventDefault();
    // A launch from now on would hand itself over to an instance that has no window.
    app.releaseSingleInstanceLock();
    await link.close();
    await Promise.allSettled([engine.close(), files.close()]);
    app.exit();
  });
}
