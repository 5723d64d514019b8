import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, tool } from './run';
import { ROOT } from './root';

const COMMON_SOURCES = ['shared', 'proto', 'vite.config.ts', 'package.json', 'package-lock.json'];

/** Each part of dist/: its environment in vite.config.ts, and what it is made from. */
export const PARTS = {
  node: { environment: 'node', sources: ['cli', 'electron'] },
  preload: { environment: 'preload', sources: ['electron/preload.ts'] },
  renderer: { environment: 'client', sources: ['renderer'] },
};
export type Part = keyof typeof PARTS;
export const ALL_PARTS = Object.keys(PARTS) as Part[];

/** Builds those of the parts whose sources have changed. */
export async function buildParts(parts: Part[] = ALL_PARTS): Promise<void> {
  const stamps = join(ROOT, '.cache/build');
  mkdirSync(stamps, { recursive: true });
  for (const part of parts) {
    const stamp = join(stamps, part);
    const current = fingerprint([...PARTS[part].sources, ...COMMON_SOURCES]);
    const built = (): string => `${current} ${fingerprint([`dist/${part}`])}`;
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === built()) continue;
    console.error(`Building dist/${part}…`);
    // A process of its own, because a test runner's NODE_ENV would otherwise leak into the bundle.
    await run([...tool('tsx'), 'scripts/bundle.ts', PARTS[part].environment], { env: { NODE_ENV: 'production' } });
    writeFileSync(stamp, built());
  }
}

function fingerprint(sources: string[]): string {
  const hash = createHash('sha256');
  const visit = (path: string): void => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path)) visit(join(path, name));
    else hash.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
  };
  for (const source of sources) visit(join(ROOT, source));
  return hash.digest('hex');
}
