import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI } from './cli';
import { scratchFolder } from './core';

/** Runs one of the commands that the doctor printed, in a real shell. Rejects unless it exits with 0. */
export function runCorrected(stderr: string, { index = 0, home = scratchFolder(), env = {} } = {}) {
  const command = [...stderr.matchAll(/^ {2}a2a-lens (.*)$/gm)][index]![1];
  const variables = { ...process.env, ...env, A2A_LENS_HOME: home, NODE: process.execPath, CLI };
  return promisify(execFile)('sh', ['-c', `"$NODE" "$CLI" ${command}`], { env: variables });
}
