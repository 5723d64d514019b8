import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { recallRequest } from '../../electron/calls/recall';
import { toText } from '../../shared/bytes';
import { BINDINGS } from '../../shared/protocol/wire';
import { callAgent, closing, requestOf, rowsOf, testCore, untilOverview } from '../support/core';
import { appended, artifact, artifactTexts, chunk, status, task } from '../support/payloads';
import { startScriptedAgent, type ScriptedCall } from '../support/scripted-agent';
import { startSdkAgent } from '../support/sdk-agent';

const scripted = async (script: (call: ScriptedCall) => unknown) => closing(await startScriptedAgent(script));
const finish = (call: ScriptedCall) => (call.events(task('working'), chunk('done'), status('completed')), call.end());

describe.each(BINDINGS)('on %s', (binding) => {
  test('an SDK agent is asked, continued, fetched and cancelled, and it is all there after a restart', async () => {
    const { url: agent } = closing(await startSdkAgent());
    const core = testCore();
    const asked = await callAgent(core, { agent, binding, text: 'ask' });
    expect(asked.outcome).toMatchObject({ ok: true, task: { state: 'input-required' } });
    const { id: taskId, contextId } = asked.json.task;
    const { recordingId } = asked;
    const params = { message: { taskId, contextId, parts: [{ text: 'こんにちは' }] } };
    const answered = await callAgent(core, { agent, binding, recordingId, params, operation: 'SendMessage' });
    expect(artifactTexts(answered.json).join()).toContain('こんにちは');
    const refused = await callAgent(core, { agent, binding, operation: 'CancelTask', params: { id: taskId } });
    expect(refused.json.error.name).toBe('TaskNotCancelableError');

    const slow = await core.calls.start(requestOf({ agent, binding, text: 'slow' }));
    const { task: running } = await untilOverview(core, slow.recordingId, (overview) => overview.task);
    await callAgent(core, {
      agent,
      binding,
      operation: 'CancelTask',
      params: { id: running!.id },
      recordingId: slow.recordingId,
    });
    await slow.done;
    expect((await core.recorder.overview(slow.recordingId)).task?.state).toBe('canceled');

    const before = await rowsOf(core, recordingId);
    await core.close();
    const reopened = testCore({ home: core.home });
    expect(await rowsOf(reopened, recordingId)).toEqual(before);
    const history = await reopened.recorder.list({ search: 'こんにちは', offset: 0, limit: 10 });
    expect(history.items).toMatchObject([{ title: 'ask', state: 'completed', status: 'done', binding }]);
  });

  test('a cut stream names its cause and keeps what arrived', async () => {
    const { url: agent } = await scripted((call) => (call.events(task('working'), chunk('so far')), call.cut()));
    const { json, outcome } = await callAgent(testCore(), { agent, binding });
    expect(json.error).toMatchObject({ name: 'ConnectionLostError', message: expect.stringMatching(/was cut before/) });
    expect([outcome.ok, artifactTexts(json)]).toEqual([false, ['so far']]);
  });

  test('events after a malformed one count', async () => {
    const rule = binding === 'grpc' ? 'data/invalid-encoding' : 'stream/bad-event';
    const bad = binding === 'grpc' ? Buffer.from([0, 0, 0, 0, 2, 0x0a, 0x7f]) : 'data: {"oops\n\n';
    const { url: agent } = await scripted(
      (call) => (
        call.events(task('working')),
        call.raw(bad),
        call.events(chunk('late'), status('completed')),
        call.end()
      ),
    );
    const { json, rules, outcome } = await callAgent(testCore(), { agent, binding });
    expect([outcome.task?.state, artifactTexts(json), rules]).toEqual(['completed', ['late'], [rule]]);
  });

  test('Stop and a time limit both hang up on a silent agent', async () => {
    const server = await scripted((call) => call.events(task('working')));
    const core = testCore();
    const { recordingId, done } = await core.calls.start(requestOf({ agent: server.url, binding }));
    await untilOverview(core, recordingId, (overview) => overview.task);
    core.calls.stop(recordingId);
    await Promise.all([done, server.calls[0]!.closed]);
    expect((await core.recorder.overview(recordingId)).problem?.kind).toBe('stopped');
    const late = await callAgent(core, { agent: server.url, binding, timeoutSeconds: 1 });
    expect(late.json.error).toEqual({
      name: 'TimeoutError',
      message: 'The call did not end within its time limit of 1 s.',
    });
  });

  test('a 20 MB part arrives whole', async () => {
    const bytes = Buffer.alloc(20e6, 'lens!');
    const file = chunk([{ raw: bytes.toString('base64'), mediaType: 'application/octet-stream' }]);
    const { url: agent } = await scripted(
      (call) => (call.events(task('working'), file, status('completed')), call.end()),
    );
    const core = testCore();
    const { recordingId } = await core.calls.run(requestOf({ agent, binding }));
    const [content] = (await core.recorder.artifacts(recordingId, 0, 1)).items[0]!.contents;
    expect(bytes.equals(await core.recorder.read(recordingId, content!.ref, 0, content!.size))).toBe(true);
  });

  test('custom headers are sent, and a credential is masked in the recording, echo and all', async () => {
    const server = await scripted(
      (call) => (
        call.events(task('working'), chunk(`You sent ${call.headers.authorization}`), status('completed')),
        call.end()
      ),
    );
    const core = testCore();
    const headers: [string, string][] = [
      ['Authorization', 'Bearer q7-secret-Zx81-token'],
      ['X-Team', 'blue'],
    ];
    const { recordingId, json } = await callAgent(core, { agent: server.url, binding, headers });
    expect(server.calls[0]!.headers).toMatchObject({ authorization: 'Bearer q7-secret-Zx81-token', 'x-team': 'blue' });
    const shown = JSON.stringify([json, await core.recorder.exchanges(recordingId, 0, 10)]);
    expect(shown).toContain('blue');
    expect(shown).not.toContain('Zx81');
  });

  test('a SendMessage that returns too early is polled to its end', async () => {
    const states = ['working', 'working', 'completed'];
    const { url: agent } = await scripted((call) =>
      call.result(
        call.operation === 'SendMessage'
          ? task('submitted')
          : task(states.shift()!, { artifacts: [artifact('polled')] }).task,
      ),
    );
    const { outcome, json } = await callAgent(testCore(), { agent, binding, operation: 'SendMessage' });
    expect([outcome.ok, outcome.states, artifactTexts(json)]).toEqual([
      true,
      ['submitted', 'working', 'completed'],
      ['polled'],
    ]);
  });
});

describe('HTTP', () => {
  test('an HTML page, a 404 and a 429 each give a sentence', async () => {
    const replies = [
      [200, { 'content-type': 'text/html' }, '<!doctype html><title>Sign in</title>', /HTML page/],
      [404, {}, 'nope', /404/],
      [429, { 'retry-after': '30' }, '', /Retry after 30 s/],
    ] as const;
    for (const [code, headers, body, sentence] of replies) {
      const { url: agent } = await scripted(({ response }) => response.writeHead(code, headers).end(body));
      const { outcome } = await callAgent(testCore(), { agent });
      expect([outcome.ok, outcome.problem?.message]).toEqual([false, expect.stringMatching(sentence)]);
    }
  });

  test('a compressed stream is recorded as its text', async () => {
    const { url: agent } = await scripted(({ response, frame }) => {
      response.writeHead(200, { 'content-type': 'text/event-stream', 'content-encoding': 'gzip' });
      response.end(gzipSync(Buffer.concat([task('working'), chunk('packed'), status('completed')].map(frame))));
    });
    const core = testCore();
    const { json, recordingId } = await callAgent(core, { agent });
    const { ref, size } = (await core.recorder.exchanges(recordingId, 0, 1)).items[0]!.responseBody;
    expect(artifactTexts(json)).toEqual(['packed']);
    expect(toText(await core.recorder.read(recordingId, ref, 0, size))).toMatch(/^data: /);
  });

  test('a redirect shows as a retry, and no header of the user follows it to another origin', async () => {
    const target = await scripted(finish);
    const front = await scripted(({ response }) => response.writeHead(307, { location: `${target.url}/rpc` }).end());
    const core = testCore();
    const headers: [string, string][] = [
      ['Authorization', 'Bearer q7-secret-Zx81-token'],
      ['X-Team', 'blue'],
    ];
    const { outcome, recordingId } = await callAgent(core, { agent: front.url, headers });
    expect(outcome.ok).toBe(true);
    expect(Object.keys(target.calls[0]!.headers).filter((name) => /authorization|team/.test(name))).toEqual([]);
    expect((await rowsOf(core, recordingId)).find(({ label }) => label === 'retry')?.detail).toMatch(
      /307 to another origin/,
    );
  });

  test('a request that holds a push secret is not redirected to another origin', async () => {
    const target = await scripted(finish);
    const front = await scripted(({ response }) => response.writeHead(307, { location: `${target.url}/rpc` }).end());
    const { json } = await callAgent(testCore(), { agent: front.url, follow: 'push' });
    expect([json.error.name, target.calls]).toEqual(['RedirectError', []]);
  });

  test('endless redirects end', async () => {
    const server = await scripted(({ response }) => response.writeHead(308, { location: '/rpc' }).end());
    const { json } = await callAgent(testCore(), { agent: server.url });
    expect([json.error.message, server.calls.length]).toEqual([expect.stringMatching(/redirected 10 times/), 11]);
  });

  test('a refused subscribe verb is tried once the other way, in sight', async () => {
    const { url: agent } = await scripted((call) =>
      call.response.req.method === 'POST' ? call.response.writeHead(405).end() : finish(call),
    );
    const core = testCore();
    const { outcome, recordingId } = await callAgent(core, {
      agent,
      binding: 'rest',
      operation: 'SubscribeToTask',
      params: { id: 'task-1' },
    });
    expect([outcome.ok, outcome.task?.state]).toEqual([true, 'completed']);
    expect((await rowsOf(core, recordingId)).map(({ label }) => label)).toContain('retry');
  });
});

test('the wrong protocol on a port is named', async () => {
  const server = await scripted(finish);
  const core = testCore();
  const messageOf = async (asked: object) =>
    (await callAgent(core, { agent: server.url, ...asked })).json.error.message;
  expect(await messageOf({ binding: 'jsonrpc', url: `http://${server.grpcAddress}` })).toMatch(
    /gRPC port|another protocol/,
  );
  expect(await messageOf({ binding: 'grpc', url: server.url })).toMatch(/not answer as a gRPC server|another protocol/);
  expect(await messageOf({ binding: 'jsonrpc', url: server.url.replace('http', 'https') })).toMatch(
    /does not speak TLS/,
  );
  const gone = await startScriptedAgent(finish);
  await gone.close();
  for (const binding of BINDINGS)
    expect(await messageOf({ binding, url: gone.url })).toMatch(/refused: nothing is listening/);
});

test('gRPC works by bare address, without a card', async () => {
  const { grpcAddress } = await scripted(finish);
  const { json } = await callAgent(testCore(), { agent: grpcAddress, binding: 'grpc' });
  expect(artifactTexts(json)).toEqual(['done']);
});

test('polling can be stopped between polls, and says so', async () => {
  const { url: agent } = await scripted((call) =>
    call.result(call.operation === 'GetTask' ? task('working').task : task('working')),
  );
  const core = testCore();
  const { recordingId, done } = await core.calls.start(requestOf({ agent, operation: 'SendMessage', follow: 'poll' }));
  expect((await untilOverview(core, recordingId, ({ counts }) => counts.task! > 1)).summary.status).toBe('live');
  core.calls.stop(recordingId);
  await done;
  expect(await core.recorder.outcome(recordingId)).toMatchObject({ ok: false, problem: { kind: 'stopped' } });
  expect((await core.recorder.overview(recordingId)).summary.status).toBe('done');
});

test('a call can hang up after a given number of events', async () => {
  const server = await scripted((call) => call.events(task('working'), chunk('a'), appended('b')));
  const { outcome } = await callAgent(testCore(), { agent: server.url, disconnectAfter: 3 });
  await server.calls[0]!.closed;
  expect(outcome.problem?.kind).toBe('stopped');
});

test('a recalled request keeps its message id and settings, and the conversation spans recordings', async () => {
  const server = await scripted(finish);
  const core = testCore({ workspace: true });
  const { recordingId } = await callAgent(core, {
    agent: server.url,
    binding: 'rest',
    text: 'first',
    headers: [['X-Team', 'blue']],
  });
  await expect.poll(() => core.recorder.listDocuments('request')).toHaveLength(1);
  const recalled = await recallRequest(core, recordingId, 0);
  const again = await core.calls.run(recalled);
  expect(
    server.calls.map(({ binding, params, headers }) => [binding, params.message.messageId, headers['x-team']]),
  ).toEqual(Array(2).fill(['rest', server.calls[0]!.params.message.messageId, 'blue']));
  const { items } = await core.recorder.conversation(again.recordingId, 0, 10);
  expect(items.map(({ role }) => role)).toEqual(['user', 'agent', 'user']);
});
