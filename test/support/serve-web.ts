import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from '../../scripts/root';
import { start } from '../../scripts/run';

export const BUILT_COMMAND = [process.execPath, join(ROOT, 'dist/node/cli.js')];

export interface Served {
  url: string;
  /** Interrupts it, as Ctrl+C would, and gives its exit status. */
  stop(): Promise<number | null>;
}

/** Starts a serving command and reads the address on its first line. */
export async function serve(command: string[], env: Record<string, string>, cwd?: string): Promise<Served> {
  const child = start(command, { env, cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'close');
  const [line] = await Promise.race([once(createInterface(child.stdout!), 'line'), ended.then(() => [''])]);
  const url = /http:\/\/\S+/.exec(line)?.[0];
  const stop = async (): Promise<number | null> => {
    child.kill('SIGINT');
    return (await ended)[0];
  };
  if (!url) throw new Error(`${command.join(' ')} printed no address (status ${await stop()}): ${line}`);
  return { url, stop };
}

export function serveWeb(env: Record<string, string>, command = BUILT_COMMAND): Promise<Served> {
  return serve([...command, 'web', '--port', '0'], env);
}
