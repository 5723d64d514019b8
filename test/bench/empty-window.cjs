// What launching is compared with: an Electron window that shows a text box and nothing else.
const { join } = require('node:path');
const { app, BrowserWindow } = require('electron');

app.setPath('userData', join(process.env.A2A_LENS_HOME, 'empty-window'));
app.on('session-created', (created) => created.setSpellCheckerLanguages([]));
void app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 1440, height: 900, webPreferences: { spellcheck: false } });
  return window.loadURL('data:text/html,<input aria-label="Agent URL">');
});
