import type { webApi } from '../../shared/host/host-api';
import { pack, unpack } from '../../shared/host/packing';
import { safeFileName } from '../../shared/host/safe-file-name';
import { webLink } from '../../shared/host/web-link';
import { UserError } from '../../shared/user-error';
import { Connection } from './connection';
import { slicesOf, writeTemporary } from './slices';
import type { Platform } from './types';

const LOST =
  'The connection to A2A Lens was lost. Reload the page, or run a2a-lens again and open the address it prints.';
/** Chromium drops downloads that start faster than ten a second. */
const DOWNLOAD_GAP_MS = 150;
const DOWNLOAD_START_MS = 60_000;

export function browserPlatform(): { connection: Connection; platform: Platform } {
  // The page's own address holds the token.
  const socket = new WebSocket(new URL('engine', location.href.replace(/^http/, 'ws')));
  socket.binaryType = 'arraybuffer';
  const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
  const closed = new Promise((resolve) => socket.addEventListener('close', resolve));
  const connection = new Connection({
    post: (message) => void opened.then(() => socket.send(message)),
    on: (listener) => socket.addEventListener('message', ({ data }) => listener(data)),
    serialize: pack,
    deserialize: unpack,
  });
  void closed.then(() => connection.close(new UserError(LOST, 'disconnected')));

  const saveFile: Platform['saveFile'] = async ({ name, content }) => {
    const parts: Blob[] = [];
    for await (const slice of slicesOf(content)) parts.push(new Blob([slice]));
    const url = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
    download(url, name);
    setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_START_MS);
    return true;
  };

  const platform: Platform = {
    kind: 'browser',
    openLink: async (url) => void window.open(webLink(url), '_blank', 'noopener,noreferrer'),
    copyText: (text) => navigator.clipboard.writeText(text),
    pickFolder: async (title) => window.prompt(`${title}\nType the folder's full path.`)?.trim() || undefined,
    pathOf: (file) => writeTemporary(connection, file),
    saveFile,
    async saveFiles(files) {
      for (const file of files) {
        await saveFile(file);
        await new Promise((resolve) => setTimeout(resolve, DOWNLOAD_GAP_MS));
      }
      return true;
    },
    async saveWritten(name, write) {
      const { path, url } = await connection.group<typeof webApi>('web').reserveDownload({ name });
      await write(path);
      download(url, name);
      return true;
    },
    setCommands() {},
    onCommand: () => () => {},
    onOpenFile: () => () => {},
    setTheme() {},
    onConnectionLost(listener) {
      let listening = true;
      void closed.then(() => listening && listener(LOST));
      return () => void (listening = false);
    },
  };
  return { connection, platform };
}

function download(href: string, name: string): void {
  Object.assign(document.createElement('a'), { href, download: safeFileName(name) }).click();
}
