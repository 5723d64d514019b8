import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder for all stored data, the same for the window, browser mode and the command line. */
export function defaultHome(): string {
  const { A2A_LENS_HOME, APPDATA, XDG_DATA_HOME } = process.env;
  if (A2A_LENS_HOME) return resolve(A2A_LENS_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'A2A Lens');
  if (process.platform === 'win32') return join(APPDATA || join(homedir(), 'AppData', 'Roaming'), 'A2A Lens');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'a2a-lens');
}
