import { execFile } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { ROOT } from '../../scripts/root';
import { BINDINGS } from '../../shared/protocol/wire';
import { serve } from '../support/serve-web';

/** Each command loads chunks of its own, so only running it shows that the package holds them. Leaves out `web`. */
export async function runEveryCommand(cli: string, folder: string): Promise<void> {
  const env = { A2A_LENS_HOME: join(folder, 'home') };
  const tried = new Set(['web', 'help']);

  async function lens(...args: string[]) {
    tried.add(args[0]!);
    const options = { cwd: folder, env: { ...process.env, ...env } };
    return (await promisify(execFile)(process.execPath, [cli, ...args], options)).stdout;
  }
  const json = async (...args: string[]) => JSON.parse(await lens(...args, '--json'));

  async function serving(args: string[], use: (url: string) => Promise<unknown>) {
    tried.add(args[0]!);
    const { url, stop } = await serve([process.execPath, cli, ...args, '--port', '0'], env, folder);
    await use(url).finally(stop);
  }

  async function sayHello(url: string, ...options: string[]) {
    const { task } = await json('send', url, 'hello', ...options);
    expect(task.status.state).toBe('TASK_STATE_COMPLETED');
    return task;
  }

  await serving(['demo'], async (demo) => {
    expect((await json('card', demo)).card.name).toContain('Demo');
    for (const binding of BINDINGS) {
      const { id } = await sayHello(demo, '--binding', binding, '--trace', `${binding}.a2atrace`);
      expect(await lens('call', demo, 'GetTask', JSON.stringify({ id }), '--json')).toContain(id);
    }

    await lens('check', demo, '--binding', 'jsonrpc', '--protocol', '1.0', '--junit', 'check.xml');
    expect(readFileSync(join(folder, 'check.xml'), 'utf8')).toContain('<testcase');

    cpSync(join(ROOT, 'examples/trail-guide'), join(folder, 'example'), { recursive: true });
    await lens('collection', 'export', 'example', 'example.a2acollection');
    await lens('collection', 'import', 'example.a2acollection', 'imported');
    await lens('run', 'imported', '--var', `baseUrl=${demo}`, '--junit', 'run.xml');
    expect(readFileSync(join(folder, 'run.xml'), 'utf8')).toContain('<testcase');

    await serving(['tap', demo], async (tap) => {
      await sayHello(tap);
      await sayHello(tap, '--binding', 'grpc');
    });
  });

  expect(await lens('trace', 'list')).toContain('hello');
  const { task } = await json('trace', 'show', 'grpc.a2atrace');
  await lens('trace', 'export', 'rest.a2atrace', 'rest.har');
  await lens('trace', 'diff', 'rest.a2atrace', 'rest.har');
  await serving(['replay', 'grpc.a2atrace', '--pace', 'instant'], async (replay) => {
    expect((await sayHello(replay, '--binding', 'grpc')).artifacts).toEqual(task.artifacts);
  });

  const listed = /^Commands:\n((?: .*\n)+)/m.exec(await lens('--help'))![1]!.match(/(?<=^ {2})[a-z]+/gm)!;
  expect(listed.filter((command) => !tried.has(command))).toEqual([]);
}
