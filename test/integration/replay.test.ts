import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import type { Core } from '../../electron/engine/core';
import { Replay } from '../../electron/relay/replay';
import { exportTrace } from '../../electron/traces/traces';
import { BINDINGS, VERSIONS } from '../../shared/protocol/wire';
import type { Pace } from '../../shared/relay/views';
import { runCli } from '../support/cli';
import { callAgent, closing, scratchFolder, testCore } from '../support/core';
import { appended, chunk, IDS, status, task } from '../support/payloads';
import { messageOf, openHttp, rawHttp, rpc } from '../support/raw-client';
import { startServing, tapOn } from '../support/relay';
import { startScriptedAgent, type ScriptedCall } from '../support/scripted-agent';
import { startSdkAgent } from '../support/sdk-agent';

async function replayOf(core: Core, recordingIds: string[], pace: Pace = 'instant') {
  return closing(await Replay.start(core, recordingIds, { pace })).status;
}

/** Records what `talk` does through a tap, and replays it with the agent gone. */
async function replayed(
  script: (call: ScriptedCall) => unknown,
  talk: (url: string) => Promise<unknown>,
  calls = 1,
  pace?: Pace,
) {
  const agent = await startScriptedAgent(script);
  const { url, core, recorded } = await tapOn(agent.url);
  await talk(url);
  const ids = (await recorded(calls)).map(({ id }) => id);
  await agent.close();
  return replayOf(core, ids, pace);
}

const FAULTS: Record<string, (call: ScriptedCall) => void> = {
  'a cut stream': (call) => (call.events(task('working'), chunk('Half')), call.cut()),
  'a stream that closes early': (call) => (call.events(task('working')), call.end()),
  'a connection that drops without an answer': (call) => (call.response ? call.response.destroy() : call.cut()),
  'events out of order': (call) => (
    call.events(task('working'), appended('orphan'), status('completed'), status('working')),
    call.end()
  ),
};

describe.each(BINDINGS)('on %s', (binding) => {
  test.each(Object.keys(FAULTS))('%s happens again', async (fault) => {
    const core = testCore();
    const agent = await startScriptedAgent(FAULTS[fault]!);
    const live = await callAgent(core, { agent: agent.url, binding, follow: 'none' });
    await agent.close();
    const { url } = await replayOf(core, [live.recordingId]);
    // The card offers only the recorded binding.
    const again = await callAgent(core, { agent: url, follow: 'none' });
    expect(live.rules.length > 0 || !live.outcome.ok).toBe(true);
    expect([again.json.task, again.json.error?.name, again.rules]).toEqual([
      live.json.task,
      live.json.error?.name,
      live.rules,
    ]);
  });

  test.each(VERSIONS)('in %s, a request without a match gets an A2A error and is listed', async (version) => {
    const core = testCore();
    const agent = closing(await startSdkAgent({ extendedCard: { name: 'For members' } }));
    const live = await callAgent(core, { agent: agent.url, binding, version });
    const asksCard = { operation: 'GetExtendedAgentCard', params: {} } as const;
    const card = await callAgent(core, { agent: agent.url, binding, version, ...asksCard });
    const replay = await replayOf(core, [live.recordingId, card.recordingId]);
    expect((await callAgent(core, { agent: replay.url })).json.task).toEqual(live.json.task);
    const extended = JSON.stringify((await callAgent(core, { agent: replay.url, ...asksCard })).json);
    expect(new Set(extended.match(/127\.0\.0\.1:\d+/g))).toEqual(new Set([new URL(replay.url).host]));

    const { json } = await callAgent(core, { agent: replay.url, operation: 'CancelTask', params: { id: 'any' } });
    expect(json.error).toMatchObject({
      name: 'UnsupportedOperationError',
      message: expect.stringContaining('holds no CancelTask call'),
    });
    expect(replay).toMatchObject({
      answered: 2,
      unmatched: 1,
      requests: [{}, {}, { name: 'CancelTask', subject: 'any' }],
    });
  });
});

test('only the JSON-RPC id changes, in every event, and a wrong one stays wrong', async () => {
  const body = (id: string, wrong: string) =>
    `: hello\r\n\r\ndata: {"result":{"task":{"id":"r1","metadata":{"n":1.50}}},\r\ndata:  "id" : ${id}}\r\n\r\n` +
    `data: {"jsonrpc":"2.0","id":${wrong},"result":{}}\n\nid: "r1"\ndata: {"id":${id},"result":{"sta`;
  const ask = (id: unknown, path = '/jsonrpc') => rpc(path, 'SendStreamingMessage', messageOf('hi'), id);
  const { url } = await replayed(
    (call) => (call.raw(body('"r1"', '7')), call.cut()),
    (tap) => rawHttp(tap, ask('r1', '/rpc')),
  );
  const text = async (id: unknown) => (await rawHttp(url, ask(id))).body.toString();
  expect(await text(123456)).toBe(body('123456', '7'));
  expect(await text(7)).toBe(body('7', '"r1"'));
  expect((await rawHttp(url, ask(1))).complete).toBe(false);
});

test('polls are answered in order, never from after a cancellation, and a second run starts over', async () => {
  const states = ['submitted', 'submitted', 'working', 'canceled', 'canceled'];
  const run = async (url: string, path: string, operations: string[]) => {
    const seen = [];
    for (const operation of operations) {
      const params = operation === 'SendMessage' ? messageOf('go') : { id: IDS.taskId };
      const { result } = JSON.parse((await rawHttp(url, rpc(path, operation, params))).body.toString());
      seen.push((result.task ?? result).status.state.slice('TASK_STATE_'.length).toLowerCase());
    }
    return seen.join(' ');
  };
  const { url } = await replayed(
    (call) => call.result(call.params.message ? task(states.shift()!) : task(states.shift()!).task),
    (tap) => run(tap, '/rpc', ['SendMessage', 'GetTask', 'GetTask', 'CancelTask', 'GetTask']),
    5,
  );
  expect(
    await run(url, '/jsonrpc', ['SendMessage', 'GetTask', 'GetTask', 'GetTask', 'GetTask', 'CancelTask', 'GetTask']),
  ).toBe('submitted submitted working working working canceled canceled');
  expect(await run(url, '/jsonrpc', ['SendMessage', 'GetTask', 'CancelTask', 'GetTask'])).toBe(
    'submitted submitted canceled canceled',
  );
});

test('the original pace keeps a pause, and a stream that its client left stays open', async () => {
  const PAUSE = 300;
  const read = async (url: string, path: string) => {
    const start = performance.now();
    const response = await openHttp(url, rpc(path, 'SendStreamingMessage', messageOf('hi')));
    let text = '';
    response.on('data', (piece) => (text += piece));
    while (!text.includes('later')) await once(response, 'data');
    const waited = performance.now() - start;
    await sleep(50);
    const open = !response.complete && !response.destroyed;
    response.destroy();
    return { waited, open };
  };
  const script = async (call: ScriptedCall) => (
    call.events(task('working')),
    await sleep(PAUSE),
    call.events(chunk('later'))
  );
  const { url } = await replayed(script, (tap) => read(tap, '/rpc'), 1, 'original');
  const { waited, open } = await read(url, '/jsonrpc');
  expect(waited).toBeGreaterThan(PAUSE / 2);
  expect(open).toBe(true);
});

test('recorded pushes go to the webhook of the replay’s client, and never to the recorded one', async () => {
  const [recorder, client] = [testCore(), testCore()];
  const agent = await startSdkAgent();
  const asked = { operation: 'SendMessage', follow: 'push', text: 'slow 1' } as const;
  const live = await callAgent(recorder, { agent: agent.url, ...asked });
  await agent.close();
  const pushesIn = async (core: Core, id: string) =>
    (await core.recorder.exchanges(id, 0, 100)).items
      .filter(({ request }) => request.push)
      .map(({ request }) => request.push!.accepted);
  const recorded = await pushesIn(recorder, live.recordingId);
  expect(recorded.length).toBeGreaterThan(1);

  const replay = await replayOf(recorder, [live.recordingId]);
  await callAgent(client, { agent: replay.url, operation: 'SendMessage', follow: 'none' });
  expect(replay.requests[0]!.note).toContain('names no webhook on loopback');
  const again = await callAgent(client, { agent: replay.url, ...asked });
  expect(again.json.task).toEqual(live.json.task);
  expect(await pushesIn(client, again.recordingId)).toEqual(recorded);
  expect(await pushesIn(recorder, live.recordingId)).toEqual(recorded);
});

test('the command refuses what it cannot replay, and asks which of several agents to be', async () => {
  const folder = scratchFolder();
  await writeFile(join(folder, 'notes.txt'), 'not a trace');
  expect((await runCli(['replay', join(folder, 'notes.txt')])).status).toBe(2);

  const core = testCore();
  const recordingIds = [];
  for (const name of ['North', 'South']) {
    const agent = closing(await startSdkAgent({ card: { name } }));
    recordingIds.push((await callAgent(core, { agent: agent.url, text: name })).recordingId);
  }
  const path = join(folder, 'both.a2atrace');
  await exportTrace(core, { recordingIds, path });
  expect(await runCli(['replay', path])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--agent.*North.*South/),
  });
  const replay = await startServing(['replay', path, '--agent', 'South']);
  expect((await callAgent(core, { agent: replay.url })).json.task.artifacts[0].parts[0].text).toBe('South');
  await rawHttp(replay.url, { method: 'GET', path: '/health' });
  const { stdout, stderr } = await replay.stop();
  expect(stdout).toMatch(/“hello” → Turn 1 of 1, recorded for another message\n.*GET \/health → unmatched/);
  expect(stderr).toContain('1 request had no recorded answer');
});

test('a client that streams where it can is told not to, when the recording never did', async () => {
  const { url } = await replayed(
    (call) => call.result(task('completed')),
    (tap) => rawHttp(tap, rpc('/rpc', 'SendMessage', messageOf('hi'))),
  );
  expect((await runCli(['send', url, 'hi', '--json'])).json.task.id).toBe(IDS.taskId);
});

test.each(['rest', 'grpc'] as const)(
  'on %s, recorded fields that cannot be sent fail only that call',
  async (binding) => {
    const core = testCore();
    const writer = core.recordings.create({ kind: 'trace', agent: 'gone', agentName: 'Gone' });
    const url = `http://gone${binding === 'grpc' ? '/lf.a2a.v1.A2AService/SendMessage' : '/message:send'}`;
    const exchange = writer.begin({ source: 'call', method: 'POST', url, headers: [], binding, version: '1.0' });
    exchange.head({ status: 200, headers: binding === 'rest' ? [['bad name', 'x']] : [] });
    exchange.trailers([
      ['content-type', 'one'],
      ['content-type', 'two'],
    ]);
    exchange.close();
    await writer.flush();
    const replay = await replayOf(core, [writer.id]);
    for (const _run of [1, 2])
      expect((await callAgent(core, { agent: replay.url, operation: 'SendMessage' })).outcome.ok).toBe(false);
    expect(replay.answered).toBe(2);
  },
);
