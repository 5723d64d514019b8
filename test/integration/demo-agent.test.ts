import { createServer } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { inspectCard, withLegacyCard } from '../../electron/agents/inspect-card';
import { type DemoAgent, startDemoAgent } from '../../electron/demo/demo-agent';
import { SAMPLES } from '../../electron/demo/samples/samples';
import { matchSkill, SKILLS } from '../../electron/demo/skills';
import { IMPERIAL_UNITS, planMarkdown } from '../../electron/demo/trail';
import type { Artifact } from '../../shared/protocol/model';
import { BINDINGS, type Header, VERSIONS } from '../../shared/protocol/wire';
import { say, textOf } from '../interop/caller';
import { interfacesOf } from '../interop/peers';
import { expectedResults, runSteps, type StepName } from '../interop/steps';
import { runCli, startCli } from '../support/cli';
import { callAgent, closing, testCore } from '../support/core';

const SIGNED_IN: Header[] = [['Authorization', 'Bearer any-value-will-do']];
let demo: DemoAgent;
beforeAll(async () => void (demo = await startDemoAgent()));
afterAll(() => demo.close());

test('its card conforms for clients of both versions, and each example runs its own skill', async () => {
  const core = testCore();
  const card = await inspectCard(core, await withLegacyCard(core, await core.agents.refresh(demo.url)));
  expect(card.findings).toEqual([]);
  expect(card.clients.map(({ usable }) => usable)).toEqual(['yes', 'yes']);
  for (const skill of SKILLS)
    expect([matchSkill(skill.example)?.skill, matchSkill(skill.command)?.skill]).toEqual([skill, skill]);
  for (const text of ['hello', 'ask me anything', 'slow down', 'stream 5']) expect(matchSkill(text)).toBeUndefined();
});

test.each(interfacesOf(VERSIONS))('$key serves every operation and mode', async ({ version, binding }) => {
  const core = testCore();
  const target = { agent: demo.url, version, binding };
  const omit: StepName[] = ['file up', 'file down'];
  const { results, findings } = await runSteps(core, { ...target, headers: SIGNED_IN }, { hold: 'slow', omit });
  const echoed = 'completed: こんにちは';
  expect(results).toEqual({
    ...expectedResults(version),
    ...Object.fromEntries(omit.map((step) => [step, undefined])),
    stream: echoed,
    wait: echoed,
    poll: echoed,
    push: echoed,
    'extended card': 'Demo Trail Guide',
  });
  // The SDK's 0.3 layer never marks input-required as final, and leaves the main URL out of its card's list.
  const legacy = ['stream/final-missing', ...(binding === 'jsonrpc' ? ['card/main-interface-unlisted'] : [])];
  expect(Object.keys(findings)).toEqual(version === '0.3' ? legacy : []);

  const anonymous = await callAgent(core, { ...target, operation: 'GetExtendedAgentCard', params: {} });
  expect([anonymous.json.error.name, anonymous.rules]).toEqual(['UnauthenticatedError', []]);

  const file = { raw: Buffer.alloc(300_000, 0xfb).toString('base64'), mediaType: 'application/octet-stream' };
  const echo = await callAgent(core, { ...target, params: { message: { parts: [file] } } });
  expect(echo.json.task.artifacts[0].parts).toEqual([file]);

  const { json, rules } = await callAgent(core, { ...target, text: 'files' });
  const received = new Map((json.task.artifacts as Artifact[]).map(({ name, parts }) => [name, parts?.[0]?.raw]));
  for (const { filename, content } of SAMPLES)
    expect(received.get(filename), filename).toBe(content().toString('base64'));
  expect(rules).toEqual([]);
});

test('no skill but misbehave raises a finding, and that one breaks rules between events', async () => {
  const core = testCore();
  const prompts = SKILLS.map(({ command }) => command.replace(/ \d+$/, ' 1'));
  const answers = await Promise.all(prompts.map((text) => callAgent(core, { agent: demo.url, text })));
  const flagged = answers.flatMap(({ rules }, index) => (rules.length > 0 ? [[prompts[index], rules.toSorted()]] : []));
  expect(Object.fromEntries(flagged)).toEqual({
    misbehave: [
      'artifact/append-unknown',
      'artifact/chunk-after-last',
      'stream/event-after-terminal',
      'stream/message-in-task-stream',
      'stream/out-of-order',
    ],
  });
});

test('auth waits for a token, the extension changes units, and a link is served', async () => {
  const core = testCore();
  const agent = demo.url;
  const { outcome } = await callAgent(core, { agent, text: 'auth' });
  const params = say('Now?', { taskId: outcome.task?.id });
  expect((await callAgent(core, { agent, params })).outcome.task?.state).toBe('auth-required');
  expect((await callAgent(core, { agent, params, headers: SIGNED_IN })).json.task.artifacts[0].name).toBe('Logbook');

  const plan = await callAgent(core, { agent, text: 'stream', extensions: [IMPERIAL_UNITS] });
  expect([textOf(plan.json.task.artifacts[0].parts), plan.rules]).toEqual([planMarkdown(true), []]);

  const link = await callAgent(core, { agent, text: 'files postcard.png' });
  const png = await (await fetch(link.json.task.artifacts[0].parts[0].url)).arrayBuffer();
  expect(Buffer.from(png).toString('latin1', 1, 4)).toBe('PNG');
});

test.each(BINDINGS)('%s ignores a patch version and refuses what the SDK lets through', async (binding) => {
  const core = testCore();
  const target = { agent: demo.url, binding };
  const patched = await callAgent(core, { ...target, headers: [['A2A-Version', '1.0.7']] });
  expect(patched.outcome.task?.state).toBe('completed');

  const empty = await callAgent(core, { ...target, params: { message: { parts: [] } } });
  const negative = await callAgent(core, { ...target, operation: 'ListTasks', params: { historyLength: -1 } });
  expect([empty.json.error.name, negative.json.error.name]).toEqual(['InvalidParamsError', 'InvalidParamsError']);
});

test('a long stream is stored whole, also when its reader hangs up', async () => {
  const core = testCore();
  const { outcome } = await callAgent(core, { agent: demo.url, text: 'chunks 5000', disconnectAfter: 1 });
  const params = { id: outcome.task?.id };
  const { json } = await callAgent(core, { agent: demo.url, operation: 'GetTask', params, follow: 'poll' });
  expect(textOf(json.task.artifacts[0].parts)).toBe(Array.from({ length: 5000 }, (_, n) => `step ${n + 1}\n`).join(''));
});

test('a delivery that gets a 500 is sent again, in order', async () => {
  const kinds: string[] = [];
  const webhook = createServer(async (request, response) => {
    kinds.push(...Object.keys(JSON.parse(Buffer.concat(await request.toArray()).toString())));
    response.writeHead(kinds.length === 1 ? 500 : 200).end();
  });
  await once(closing(webhook).listen(0, '127.0.0.1'), 'listening');
  const taskPushNotificationConfig = { url: `http://127.0.0.1:${(webhook.address() as AddressInfo).port}/` };
  await callAgent(testCore(), {
    agent: demo.url,
    params: { ...say('hi'), configuration: { taskPushNotificationConfig } },
  });
  await vi.waitUntil(() => kinds.length >= 5, { timeout: 30_000 });
  expect(kinds).toEqual(['task', 'task', 'statusUpdate', 'artifactUpdate', 'statusUpdate']);
});

test('`a2a-lens demo` prints its URL first, keeps quiet about bad calls, names a busy port and ends on SIGINT', async () => {
  const running = startCli(['demo', '--port', '0']);
  const [url] = (await running.printed(/\n/)).split('\n');
  const core = testCore();
  const subscribed = await callAgent(core, { agent: url!, operation: 'SubscribeToTask', params: { id: 'nothing' } });
  const versioned = await callAgent(core, { agent: url!, headers: [['A2A-Version', '9.9']] });
  expect([subscribed.json.error.name, versioned.json.error.name]).toEqual([
    'TaskNotFoundError',
    'VersionNotSupportedError',
  ]);

  const second = await runCli(['demo', '--port', new URL(url!).port]);
  expect([second.status, second.stderr]).toEqual([1, expect.stringMatching(/Port \d+ is in use/)]);

  await callAgent(core, { agent: url!, text: 'slow 600', disconnectAfter: 1 });
  running.child.kill('SIGINT');
  expect(await running.finished).toMatchObject({ status: 0, stderr: '' });
});
