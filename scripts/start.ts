// `npm start`: the window or, where there can be none, browser mode.
import { once } from 'node:events';
import { messageOf } from '../shared/user-error';
import { buildParts } from './build-parts';
import { ROOT } from './root';
import { start } from './run';
import { findElectron, hasDisplay, SANDBOX_FLAGS } from './runtime';

/** A failure this soon means a missing library, display or sandbox rather than a crash of the app. */
const START_UP_MS = 10_000;

let interrupted = false;

async function runToEnd(command: string[]): Promise<number | string> {
  const child = start(command);
  // A terminal sends Ctrl+C to the child as well, and a second one would cut its clean-up short.
  process.on('SIGINT', () => (interrupted = true) && (process.stdin.isTTY || child.kill('SIGINT')));
  process.on('SIGTERM', () => (interrupted = true) && child.kill('SIGTERM'));
  const [code, signal] = await once(child, 'exit');
  return code ?? signal;
}

async function openWindow(): Promise<number | string> {
  if (!hasDisplay()) throw new Error('There is no display.');
  const command = [findElectron().executable, ROOT, ...SANDBOX_FLAGS, ...process.argv.slice(2)];
  const started = performance.now();
  const status = await runToEnd(command);
  if (status === 0 || interrupted || performance.now() - started > START_UP_MS) return status;
  throw new Error(`Electron could not open a window (it ended with ${status}).`);
}

await buildParts();
const status = await openWindow().catch((error) => {
  console.error(`${messageOf(error)} Serving browser mode instead.`);
  return runToEnd([process.execPath, 'dist/node/cli.js', 'web', ...process.argv.slice(2)]);
});
process.exit(status === 0 ? 0 : 1);
