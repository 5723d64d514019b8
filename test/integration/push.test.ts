import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Core } from '../../electron/engine/core';
import { BINDINGS } from '../../shared/protocol/wire';
import { callAgent, closing, requestOf, rowsOf, testCore, untilOverview } from '../support/core';
import { appended, artifact, artifactTexts, chunk, status, task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { startSdkAgent } from '../support/sdk-agent';

describe.each(BINDINGS)('an SDK agent on %s', (binding) => {
  test.each(['inline', 'create'] as const)('pushes to a webhook registered by %s', async (pushVia) => {
    const { url: agent } = closing(await startSdkAgent());
    const core = testCore();
    const { outcome, recordingId } = await callAgent(core, {
      agent,
      binding,
      pushVia,
      text: 'slow 2',
      operation: 'SendMessage',
      follow: 'push',
    });
    expect([outcome.ok, outcome.task?.state]).toEqual([true, 'completed']);
    const pushed = (await rowsOf(core, recordingId)).filter(({ source }) => source === 'push');
    expect(pushed.at(-1)).toMatchObject({ state: 'completed', detail: expect.stringMatching(/verified/) });
  });
});

/** A task that stays at work until the test says otherwise, and whose deliveries the test makes by hand. */
async function registered(core: Core) {
  const held = { task: task('working').task as object };
  const server = closing(
    await startScriptedAgent((call) =>
      call.result(call.operation === 'SendMessage' ? task('working') : call.operation === 'GetTask' ? held.task : {}),
    ),
  );
  const call = await core.calls.start(requestOf({ agent: server.url, operation: 'SendMessage', follow: 'push' }));
  await untilOverview(core, call.recordingId, (overview) => overview.task);
  const { url, token } = server.calls[0]!.params.configuration.taskPushNotificationConfig;
  async function deliver(
    payload: object | string,
    headers: object = { authorization: `Bearer ${token}` },
    signal?: AbortSignal,
  ) {
    const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
    const all = { 'content-type': 'application/a2a+json', connection: 'close', ...headers };
    return (await fetch(url, { method: 'POST', headers: all, body, signal })).status;
  }
  return { ...call, server, held, url, token, deliver };
}

test('the secret is taken from any of the three headers, and nothing else gets in', async () => {
  const core = testCore();
  const { deliver, token, recordingId, url } = await registered(core);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/hook\//);
  const statuses = [
    await deliver(chunk('a')),
    await deliver(appended('b'), { 'x-a2a-notification-token': token }),
    await deliver(appended('c'), { 'a2a-notification-token': token, authorization: 'Bearer a.minted.jwt' }),
    await deliver(appended('forged'), {}),
    await deliver(status('failed'), { authorization: 'Bearer guess' }),
    await deliver({ statusUpdate: { ...status('failed').statusUpdate, taskId: 'another' } }),
    await deliver('not json'),
    (await fetch(`${url}0`, { method: 'POST' })).status,
  ];
  expect(statuses).toEqual([200, 200, 200, 401, 401, 403, 200, 404]);
  const json = JSON.parse(await core.recorder.outcomeJson(recordingId));
  expect([json.task.status.state, artifactTexts(json)]).toEqual(['TASK_STATE_WORKING', ['abc']]);
  const rows = await rowsOf(core, recordingId);
  expect(rows.filter(({ mark }) => mark === 'refused')).toHaveLength(3);
  expect(rows.filter(({ kind }) => kind === 'invalid')).toHaveLength(1);
});

test('it can answer 500 or stall, the retries do not double the artifact, and GetTask settles the task', async () => {
  const core = testCore();
  const { deliver, held, recordingId, done } = await registered(core);
  await deliver(chunk('a'));
  core.webhook.answer = 'fail';
  expect(await deliver(appended('b'))).toBe(500);
  core.webhook.answer = 'stall';
  const giveUp = new AbortController();
  const stalled = deliver(appended('b'), undefined, giveUp.signal);
  await untilOverview(core, recordingId, ({ counts }) => counts.artifact === 3);
  giveUp.abort();
  await expect(stalled).rejects.toThrow(/abort/);
  core.webhook.answer = 'accept';
  expect(await deliver(appended('b'))).toBe(200);
  expect(artifactTexts(JSON.parse(await core.recorder.outcomeJson(recordingId)))).toEqual(['ab']);

  held.task = task('completed', { artifacts: [artifact('ab, and a chunk that was lost')] }).task;
  await deliver(status('completed'));
  await done;
  expect(artifactTexts(JSON.parse(await core.recorder.outcomeJson(recordingId)))).toEqual([
    'ab, and a chunk that was lost',
  ]);
});

test('a config still receives after a restart, with only a hash of its secret on disk, until it is deleted', async () => {
  const first = testCore({ workspace: true });
  const { deliver, held, recordingId, token, server } = await registered(first);
  await expect.poll(() => first.webhook.status.registrations).toMatchObject([{ taskId: 'task-1' }]);
  await first.close();

  const core = testCore({ workspace: true, home: first.home });
  await core.webhook.resume();
  expect(await deliver(chunk('after the restart'))).toBe(200);
  expect(artifactTexts(JSON.parse(await core.recorder.outcomeJson(recordingId)))).toEqual(['after the restart']);
  const files = readdirSync(core.home, { recursive: true }).map((name) => join(core.home, String(name)));
  expect(files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(token))).toEqual([]);

  held.task = task('working').task;
  await core.webhook.unregister(core.webhook.status.registrations[0]!.id);
  expect(server.calls.at(-1)).toMatchObject({
    operation: 'DeleteTaskPushNotificationConfig',
    params: { taskId: 'task-1' },
  });
  expect(await deliver(status('completed'))).toBe(404);
});

test('a config that is deleted by a call of its own is no longer accepted', async () => {
  const core = testCore({ workspace: true });
  const { deliver, server } = await registered(core);
  await expect.poll(() => core.webhook.status.registrations).toMatchObject([{ taskId: 'task-1' }]);
  const { configId } = core.webhook.status.registrations[0]!;
  const remove = (id: string) =>
    callAgent(core, {
      agent: server.url,
      operation: 'DeleteTaskPushNotificationConfig',
      params: { taskId: 'task-1', id },
    });
  await remove('another');
  expect(await deliver(chunk('one'))).toBe(200);
  await remove(configId);
  expect(await deliver(chunk('two'))).toBe(404);
});

test('the receiver listens on loopback unless told otherwise, and each config has its own URL and secret', async () => {
  const core = testCore();
  const [first, second] = [await registered(core), await registered(core)];
  expect(core.webhook.status.address).toMatch(/^127\.0\.0\.1:/);
  expect(second.url).not.toBe(first.url);
  expect(await second.deliver(chunk('forged'), { authorization: `Bearer ${first.token}` })).toBe(401);
});

test('a task that ends while nobody follows it is settled with GetTask', async () => {
  const core = testCore({ workspace: true });
  const { deliver, held, recordingId, done } = await registered(core);
  core.calls.stop(recordingId);
  await done;
  held.task = task('completed', { artifacts: [artifact('whole')] }).task;
  await deliver(status('completed'));
  expect((await untilOverview(core, recordingId, ({ artifactCount }) => artifactCount)).problem).toBeUndefined();
});

test('the public URL goes to the agent, and a taken port is named', async () => {
  const core = testCore();
  await core.webhook.configure({ port: 0, publicUrl: 'https://tunnel.example/lens/', exposed: false });
  const hook = await core.webhook.open('agent', 'recording');
  expect(hook.config.url).toBe(`https://tunnel.example/lens/hook/${hook.id}`);
  const other = testCore();
  await other.webhook.configure({
    port: Number(core.webhook.status.address!.split(':')[1]),
    publicUrl: '',
    exposed: false,
  });
  await expect(other.webhook.open('agent', 'recording')).rejects.toThrow(
    /cannot listen on port \d+, which another program is using/,
  );
});

test('a stranger is held to a small body and a low rate', async () => {
  const core = testCore();
  const { deliver } = await registered(core);
  expect(await deliver('x'.repeat(2 ** 20 + 1), {}).catch(() => 413)).toBe(413);
  const flood = await Promise.all(Array.from({ length: 200 }, () => deliver('{}', {})));
  expect(new Set(flood)).toEqual(new Set([401, 429]));
  expect(await deliver(chunk('real'))).toBe(200);
});
