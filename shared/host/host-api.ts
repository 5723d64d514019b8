import { z } from 'zod';
import { method } from '../api/method';

const handle = z.string();
const name = z.string();
const path = z.string();

/** Writing a file slice by slice. Handles come only from the host, so the page cannot name a place itself. */
export const filesApi = {
  append: method(z.object({ handle, bytes: z.instanceof(Uint8Array) })).returns(),
  /** Gives the finished file's path. */
  finish: method(z.object({ handle })).returns<string>(),
  discard: method(z.object({ handle })).returns(),
  /** A handle for a file that lasts until the host quits. */
  createTemporary: method(z.object({ name })).returns<string>(),
};

const menuCommand = z.object({
  id: z.string(),
  title: z.string(),
  /** The menu that lists it, such as `File`, `Edit`, `View`, `Agent` or `Help`. */
  menu: z.string(),
  /** Neighbours in different sections get a separator between them. */
  section: z.string().optional(),
  /** Such as `Mod+Shift+K`. The menu only shows it: the page handles the keys, in both hosts. */
  shortcut: z.string().optional(),
  enabled: z.boolean().optional(),
});
export type MenuCommand = z.infer<typeof menuCommand>;

const theme = z.enum(['system', 'light', 'dark']);
export type Theme = z.infer<typeof theme>;

export const desktopApi = {
  openLink: method(z.object({ url: z.string() })).returns(),
  copyText: method(z.object({ text: z.string() })).returns(),
  pickFolder: method(z.object({ title: z.string() })).returns<string | undefined>(),
  pickSavePath: method(z.object({ name })).returns<string | undefined>(),
  /** A handle for a path that `pickSavePath` gave. */
  createAt: method(z.object({ path })).returns<string>(),
  /** A handle for a new file in a folder that `pickFolder` gave. */
  createIn: method(z.object({ folder: path, name })).returns<string>(),
  setCommands: method(z.object({ commands: z.array(menuCommand) })).returns(),
  setTheme: method(z.object({ theme })).returns(),
  /** The files that the system has asked the app to open since the last call. */
  takeOpenedFiles: method(z.object({})).returns<string[]>(),
};

export const webApi = {
  /** A path for the engine to write, and the address that then downloads it once. */
  reserveDownload: method(z.object({ name })).returns<{ path: string; url: string }>(),
};

export interface HostEvents {
  'host.command': { id: string };
  'host.filesOpened': undefined;
}
