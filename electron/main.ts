import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '../shared/user-error';
import { registerAppScheme } from './desktop/app-protocol';
import { OpenedFiles } from './desktop/opened-files';
import { runDesktop } from './desktop/run-desktop';
import { defaultHome } from './engine/home';

async function main(): Promise<void> {
  // The lock lives in this folder, so each A2A_LENS_HOME gets an instance of its own.
  const userData = join(defaultHome(), 'window');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  if (!app.requestSingleInstanceLock()) return app.quit();

  const opened = new OpenedFiles();
  opened.addArguments(process.argv, process.cwd());
  app.on('second-instance', (_event, argv, folder) => opened.addArguments(argv, folder));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    opened.add(path);
  });

  // Chromium would otherwise download a dictionary, even for a window that checks no spelling.
  app.on('session-created', (session) => {
    session.setSpellCheckerEnabled(false);
    session.setSpellCheckerLanguages([]);
  });
  registerAppScheme();
  await app.whenReady();
  await runDesktop(opened);
}

// Not awaited: Electron becomes ready only after this module has finished loading.
main().catch((error) => {
  const title = 'A2A Lens could not start';
  console.error(`${title}: ${messageOf(error)}`);
  dialog.showErrorBox(title, messageOf(error));
  app.exit(1);
});
