import type { desktopApi, HostEvents } from '../../shared/host/host-api';
import type { DesktopBridge } from '../../shared/host/link';
import { Connection } from './connection';
import { writeSlices, writeTemporary } from './slices';
import type { Platform } from './types';

export function desktopPlatform(bridge: DesktopBridge): { connection: Connection; platform: Platform } {
  const connection = new Connection({ post: bridge.post, on: bridge.listen });
  const desktop = connection.group<typeof desktopApi>('desktop');

  const saveWritten: Platform['saveWritten'] = async (name, write) => {
    const path = await desktop.pickSavePath({ name });
    if (path !== undefined) await write(path);
    return path !== undefined;
  };

  const platform: Platform = {
    kind: 'desktop',
    openLink: (url) => desktop.openLink({ url }),
    copyText: (text) => desktop.copyText({ text }),
    pickFolder: (title) => desktop.pickFolder({ title }),
    pathOf: async (file) => bridge.pathOf(file) || writeTemporary(connection, file),
    saveWritten,
    saveFile: ({ name, content }) =>
      saveWritten(name, async (path) => writeSlices(connection, await desktop.createAt({ path }), content)),
    async saveFiles(files) {
      const folder = await desktop.pickFolder({ title: 'Save into a folder' });
      if (folder === undefined) return false;
      for (const { name, content } of files) {
        await writeSlices(connection, await desktop.createIn({ folder, name }), content);
      }
      return true;
    },
    setCommands: (commands) => void desktop.setCommands({ commands }),
    onCommand: (listener) => connection.on<HostEvents['host.command']>('host.command', ({ id }) => listener(id)),
    onOpenFile(listener) {
      const deliver = async (): Promise<void> => {
        for (const path of await desktop.takeOpenedFiles({})) listener(path);
      };
      void deliver();
      return connection.on('host.filesOpened', deliver);
    },
    setTheme: (theme) => void desktop.setTheme({ theme }),
    onConnectionLost: () => () => {},
  };
  return { connection, platform };
}
