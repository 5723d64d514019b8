import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test, vi } from 'vitest';
import { handlers } from '../../electron/demo/demo-handlers';
import { callAgent, closing, scratchFolder, testCore } from '../support/core';

vi.mock('node:worker_threads', async (original) =>
  (await import('../support/built-workers')).withBuiltWorkers(await original()),
);

test('the workspace runs one demo agent, wakes it after a relaunch, and moves it only when its port is taken', async () => {
  const home = scratchFolder();
  const first = testCore({ home, workspace: true });
  const [{ url }, again] = await Promise.all([handlers(first).start(), handlers(first).start()]);
  expect(again.url).toBe(url);
  await first.close();

  const command = testCore({ home });
  await expect(callAgent(command, { agent: url })).rejects.toThrow(/refused/i);
  await command.close();

  const second = testCore({ home, workspace: true });
  expect((await callAgent(second, { agent: url, binding: 'grpc' })).outcome.task?.state).toBe('completed');
  expect(await handlers(second).start()).toEqual({ url });
  await second.close();

  await once(closing(createServer()).listen(Number(new URL(url).port), '127.0.0.1'), 'listening');
  const third = testCore({ home, workspace: true });
  const moved = await handlers(third).start();
  expect(moved.url).not.toBe(url);
  expect((await callAgent(third, { agent: moved.url })).outcome.task?.state).toBe('completed');
});
