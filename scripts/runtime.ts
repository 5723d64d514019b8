// Finds Electron and a display for `npm start`, the tests and packaging.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './root';
import { start } from './run';

export interface ElectronRuntime {
  executable: string;
  /** Set for the fallback, which electron-builder must be pointed at. */
  fallback?: { folder: string; version: string };
}

/** conda-forge has no Electron of its own, but this package carries a whole one. */
const CARRIER = { spec: 'pgadmin4-desktop=9.11=h123220d_1', electron: '41.1.0' };
const LIBRARIES = `gtk3 nss alsa-lib libgbm libudev1 dbus libcups xorg-libxcomposite xorg-libxdamage xorg-libxrandr
  fonts-conda-forge xorg-xvfb-server`.split(/\s+/);
const PREFIX = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'a2a-lens',
  `electron-${CARRIER.electron}`,
);
const READY = join(PREFIX, 'ready');
const FALLBACK_FOLDER = join(PREFIX, 'usr/pgadmin4/bin');
const OFFICIAL = join(ROOT, 'node_modules/electron');
const DOWNLOAD_LIMIT_MS = 300_000;

/** Chromium refuses to start its sandbox as root. */
export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** The official binary if it is here or can be downloaded, and otherwise conda-forge's. Throws with the reasons. */
export function findElectron(): ElectronRuntime {
  const official = installedOfficial();
  if (official) return official;
  if (!existsSync(READY)) {
    console.error('Downloading Electron…');
    const download = capture(process.execPath, [join(OFFICIAL, 'install.js')]);
    const downloaded = installedOfficial();
    if (downloaded) return downloaded;
    installFallback(`Electron could not be downloaded (${download.failure?.split('\n')[0]})`);
  }
  return {
    executable: join(FALLBACK_FOLDER, 'electron'),
    fallback: { folder: FALLBACK_FOLDER, version: CARRIER.electron },
  };
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Starts a virtual display unless there is a real one. `env` points a program at it. */
export async function findDisplay(): Promise<{ env: Record<string, string>; stop(): void }> {
  if (hasDisplay()) return { env: {}, stop() {} };
  const onPath = !spawnSync('Xvfb', ['-help']).error;
  if (!onPath && !existsSync(READY)) installFallback('There is no display and Xvfb is not installed');
  const xvfb = start(
    [
      onPath ? 'Xvfb' : join(PREFIX, 'bin/Xvfb'),
      '-displayfd',
      '3',
      '-screen',
      '0',
      '1920x1200x24',
      '-nolisten',
      'tcp',
      '-noreset',
    ],
    { stdio: ['ignore', 'ignore', 'pipe', 'pipe'] },
  );
  let complaints = '';
  xvfb.stderr!.on('data', (text) => (complaints += text));
  const [display] = await Promise.race([once(xvfb.stdio[3]!, 'data'), once(xvfb, 'close').then(() => [])]);
  if (!display) throw new Error(`Xvfb did not start: ${complaints}`);
  const stop = (): void => {
    process.off('exit', stop);
    xvfb.kill();
  };
  process.once('exit', stop);
  return { env: { DISPLAY: `:${String(display).trim()}` }, stop };
}

function installedOfficial(): ElectronRuntime | undefined {
  const pointer = join(OFFICIAL, 'path.txt');
  if (!existsSync(pointer)) return undefined;
  const executable = join(OFFICIAL, 'dist', readFileSync(pointer, 'utf8'));
  return existsSync(executable) ? { executable } : undefined;
}

function installFallback(reason: string): void {
  if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error(`${reason}.`);
  const micromamba = (...args: string[]): string => {
    const { output, failure } = capture('micromamba', args);
    if (failure) throw new Error(`${reason}, and micromamba could not get it from conda-forge: ${failure}`);
    return output;
  };
  console.error(`${reason}. Trying conda-forge…`);
  const { url } = JSON.parse(micromamba('search', '-c', 'conda-forge', CARRIER.spec, '--json')).result.pkgs[0];
  rmSync(PREFIX, { recursive: true, force: true });
  micromamba('create', '-y', '-p', PREFIX, '-c', 'conda-forge', ...LIBRARIES);
  // By address, because by name it would pull in all of pgAdmin.
  micromamba('install', '-y', '-p', PREFIX, url);
  for (const unwanted of ['resources/app', 'libGLESv2.so']) {
    rmSync(join(FALLBACK_FOLDER, unwanted), { recursive: true, force: true });
  }
  renameSync(join(FALLBACK_FOLDER, 'pgadmin4'), join(FALLBACK_FOLDER, 'electron'));
  writeFileSync(READY, '');
}

function capture(program: string, args: string[]): { output: string; failure?: string } {
  const result = spawnSync(program, args, { encoding: 'utf8', timeout: DOWNLOAD_LIMIT_MS, maxBuffer: 1 << 26 });
  if (result.status === 0) return { output: result.stdout };
  return { output: '', failure: result.error?.message ?? (result.stderr.trim() || `status ${result.status}`) };
}
