import type { ChannelOptions } from 'birpc';
import type { WebContents } from 'electron';
import { IPC_CHANNEL } from '../../shared/host/link';

/** The link to one window. It hears only that window's top frame, and only while it shows our page. */
export function ipcChannel(contents: WebContents, origin: string): ChannelOptions {
  return {
    post(message) {
      if (!contents.isDestroyed() && !contents.isCrashed()) contents.send(IPC_CHANNEL, message);
    },
    on(listener) {
      contents.ipc.on(IPC_CHANNEL, ({ senderFrame }, message) => {
        if (senderFrame?.parent === null && senderFrame.origin === origin) listener(message);
      });
    },
  };
}
