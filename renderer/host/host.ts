import type { DesktopBridge } from '../../shared/host/link';
import { browserPlatform } from './browser-platform';
import { lazyMembers } from './connection';
import { desktopPlatform } from './desktop-platform';
import type { Host } from './types';

const { desktop } = window as { desktop?: DesktopBridge };
const { connection, platform } = desktop ? desktopPlatform(desktop) : browserPlatform();

/** The page's only way to the engine and to the system. */
export const host: Host = {
  ...platform,
  engine: lazyMembers((group) => connection.group(group)),
  on: (event, listener) => connection.on(event, listener),
  pickFiles: ({ accept = '', multiple = false } = {}) =>
    new Promise((resolve) => {
      const input = Object.assign(document.createElement('input'), { type: 'file', accept, multiple, hidden: true });
      const finish = (): void => {
        input.remove();
        resolve([...(input.files ?? [])]);
      };
      for (const event of ['change', 'cancel']) input.addEventListener(event, finish);
      // Outside the document, it could be collected as garbage while its dialog is open.
      document.body.append(input);
      input.click();
    }),
};
