// Electron as an ordinary Chromium tab, with no preload script, so that testing browser mode needs no second download.
const { join } = require('node:path');
const { app, BrowserWindow, Menu, session } = require('electron');

app.setPath('userData', join(process.env.A2A_LENS_HOME, 'plain-browser'));
app.on('session-created', (created) => created.setSpellCheckerLanguages([]));
Menu.setApplicationMenu(null);
void app.whenReady().then(() => {
  session.defaultSession.on('will-download', (_event, item) => {
    item.setSavePath(join(process.env.DOWNLOADS, item.getFilename()));
  });
  return new BrowserWindow({ webPreferences: { spellcheck: false } }).loadURL('about:blank');
});
