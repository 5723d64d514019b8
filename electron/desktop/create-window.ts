import { BrowserWindow, dialog, nativeTheme, type Session } from 'electron';
import { showEditMenu } from './menus';
import { readWindowState, saveWindowState } from './window-state';

/** A page that crashes again this soon would only go round in circles. */
const CRASH_LOOP_MS = 10_000;

export function createWindow(session: Session, preload: string): BrowserWindow {
  const { bounds, maximized, theme } = readWindowState();
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 800,
    minHeight: 520,
    title: 'A2A Lens',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#131419' : '#ffffff',
    webPreferences: { session, preload, sandbox: true, contextIsolation: true, spellcheck: false },
  });
  if (maximized) window.maximize();
  window.on('close', () => saveWindowState(window));

  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-frame-navigate', (event) => {
    const reload = event.isMainFrame && event.url === webContents.getURL();
    if (!reload) event.preventDefault();
  });
  webContents.on('context-menu', (_event, target) => showEditMenu(window, target));
  reloadAfterCrash(window);
  return window;
}

/** Calls and recordings live in the main process, so a reload loses none of them. */
function reloadAfterCrash(window: BrowserWindow): void {
  let lastCrash = -Infinity;
  window.webContents.on('render-process-gone', async (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    if (performance.now() - lastCrash < CRASH_LOOP_MS) {
      const { response } = await dialog.showMessageBox(window, {
        type: 'error',
        message: `The window keeps stopping (${reason}).`,
        detail: 'Your recordings are safe.',
        buttons: ['Reload', 'Quit'],
      });
      if (response === 1) return window.close();
    }
    lastCrash = performance.now();
    // Electron is still tearing the old page down during this event.
    setImmediate(() => window.isDestroyed() || window.reload());
  });
}
