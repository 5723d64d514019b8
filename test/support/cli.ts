import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/root';
import { scratchFolder } from './core';

export const CLI = join(ROOT, 'dist/node/cli.js');

interface Options {
  home?: string;
  env?: Record<string, string>;
  cwd?: string;
}

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
  /** Standard output, parsed. */
  readonly json: any;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  finished: Promise<Finished>;
  /** Resolves with all of standard output so far, once it matches. */
  printed(pattern: RegExp): Promise<string>;
}

/** Starts the built command, on a home of its own unless one is given. It is killed when the test ends. */
export function startCli(args: string[], { home = scratchFolder(), env, cwd }: Options = {}): Running {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, A2A_LENS_HOME: home, ...env } });
  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  const finished = once(child, 'close').then(([status]) => ({
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  }));
  onTestFinished(async () => void (child.kill('SIGKILL'), await finished));
  async function printed(pattern: RegExp) {
    while (!pattern.test(stdout)) {
      const ended = await Promise.race([once(child.stdout, 'data').then(() => false), finished.then(() => true)]);
      if (ended && !pattern.test(stdout)) throw new Error(`It ended without printing ${pattern}:\n${stdout}${stderr}`);
    }
    return stdout;
  }
  return { child, finished, printed };
}

export function runCli(args: string[], options?: Options): Promise<Finished> {
  return startCli(args, options).finished;
}
