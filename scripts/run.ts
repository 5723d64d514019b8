import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './root';

interface RunOptions {
  /** Added to this process's environment. */
  env?: Record<string, string>;
  cwd?: string;
  stdio?: StdioOptions;
}

/** The command for a package's program. Going through Node needs no shell on Windows and no execute bit. */
export function tool(packageName: string, program = packageName): string[] {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return [process.execPath, join(folder, typeof bin === 'string' ? bin : bin[program])];
}

export function start(
  [program, ...args]: string[],
  { env, cwd = ROOT, stdio = 'inherit' }: RunOptions = {},
): ChildProcess {
  return spawn(program!, args, { cwd, stdio, env: { ...process.env, ...env } });
}

/** Runs a command to its end and throws unless it succeeds. */
export async function run(command: string[], options?: RunOptions): Promise<void> {
  const [code, signal] = await once(start(command, options), 'close');
  if (code !== 0) throw new Error(`${command.join(' ')} ended with ${signal ?? `status ${code}`}.`);
}
