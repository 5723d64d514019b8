import { extname } from 'node:path';
import { clipboard, dialog, nativeTheme, shell, type BrowserWindow } from 'electron';
import { desktopApi } from '../../shared/host/host-api';
import { safeFileName } from '../../shared/host/safe-file-name';
import { webLink } from '../../shared/host/web-link';
import type { FileWriter } from '../host/file-writer';
import { hostGroup, type HostGroup } from '../host/serve-page';
import { setMenus } from './menus';
import type { OpenedFiles } from './opened-files';

interface Desktop {
  window: BrowserWindow;
  files: FileWriter;
  opened: OpenedFiles;
  runCommand(id: string): void;
}

/** What the page may ask of the system. It can write only where the user has just pointed in a dialog. */
export function desktopGroup({ window, files, opened, runCommand }: Desktop): HostGroup {
  const pickedPaths = new Set<string>();
  const pickedFolders = new Map<string, Map<string, number>>();

  return hostGroup(desktopApi, {
    openLink: ({ url }) => shell.openExternal(webLink(url)),
    copyText: ({ text }) => clipboard.writeText(text),
    async pickFolder({ title }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        properties: ['openDirectory', 'createDirectory'],
      });
      const [folder] = filePaths;
      if (folder !== undefined) pickedFolders.set(folder, new Map());
      return folder;
    },
    async pickSavePath({ name }) {
      const defaultPath = safeFileName(name);
      const extension = extname(defaultPath).slice(1);
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath,
        filters: [
          ...(extension ? [{ name: extension, extensions: [extension] }] : []),
          { name: 'All files', extensions: ['*'] },
        ],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (canceled) return undefined;
      pickedPaths.add(filePath);
      return filePath;
    },
    createAt({ path }) {
      if (!pickedPaths.delete(path)) throw new Error('That file was not picked in a dialog.');
      return files.createAt(path);
    },
    createIn({ folder, name }) {
      const copies = pickedFolders.get(folder);
      if (!copies) throw new Error('That folder was not picked in a dialog.');
      return files.createIn(folder, name, copies);
    },
    setCommands: ({ commands }) => setMenus(commands, runCommand),
    setTheme: ({ theme }) => void (nativeTheme.themeSource = theme),
    takeOpenedFiles: () => opened.take(),
  });
}
