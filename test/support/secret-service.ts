import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

/** For a process that must find no keychain on Linux. */
export const NO_SECRET_SERVICE = { DBUS_SESSION_BUS_ADDRESS: 'disabled:' };

export interface SecretService {
  /** Leads a process to this service. */
  env: { DBUS_SESSION_BUS_ADDRESS: string };
  close(): Promise<void>;
}

// Without service folders, the bus starts nothing by itself.
const busConfig = (socket: string): string => `<busconfig>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** GNOME Keyring on a D-Bus session of its own. Needs Debian's dbus and gnome-keyring, or the like. */
export async function startSecretService(): Promise<SecretService> {
  const folder = mkdtempSync(join(tmpdir(), 'lens-keyring-'));
  const socket = join(folder, 'bus');
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${socket}` };
  const own = { ...env, PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder };
  writeFileSync(join(folder, 'bus.conf'), busConfig(socket));
  const bus = spawn('dbus-daemon', [`--config-file=${join(folder, 'bus.conf')}`, '--nofork', '--print-address'], {
    env: own,
  });
  await once(bus, 'spawn');
  await once(bus.stdout, 'data');
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env: own });
  const close = async (): Promise<void> => {
    for (const child of [keyring, bus]) if (child.pid && child.kill()) await once(child, 'exit');
    rmSync(folder, { recursive: true });
  };
  try {
    await once(keyring, 'spawn');
    keyring.stdin.end('login password');
    const ask =
      '--session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets/aliases/default org.freedesktop.DBus.Properties.Get string:org.freedesktop.Secret.Collection string:Locked';
    for (let tries = 0; tries < 300; tries++) {
      const reply = await promisify(execFile)('dbus-send', ask.split(' '), { env: own }).catch(() => undefined);
      if (reply?.stdout.includes('false')) return { env, close };
      await setTimeout(50);
    }
    throw new Error('gnome-keyring-daemon did not offer an unlocked keyring');
  } catch (error) {
    await close();
    throw error;
  }
}
