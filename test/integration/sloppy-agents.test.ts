import { describe, expect, test } from 'vitest';
import { card03 } from '../support/cards';
import { runCli, startCli } from '../support/cli';
import { callAgent, closing, scratchFolder, testCore } from '../support/core';
import { artifact, chunk, status, task } from '../support/payloads';
import { startScriptedAgent, type ScriptedCall } from '../support/scripted-agent';

async function call(script: (call: ScriptedCall) => unknown, asked: object = {}, options = {}) {
  const server = closing(await startScriptedAgent(script, options));
  return { server, ...(await callAgent(testCore(), { agent: server.url, ...asked })) };
}
const WAIT = { operation: 'SendMessage' };
const LEGACY = { card: (_card: object, url: string) => card03({ url: `${url}/rpc` }) };
const legacyTask = (state: string) => ({ kind: 'task', id: 'task-1', contextId: 'context-1', status: { state } });

describe('a call that leaves its task active fails, and does not hang', () => {
  test('when a stream is answered with one JSON body', async () => {
    const { outcome } = await call(({ result }) => result(task('working')));
    expect(outcome).toMatchObject({
      ok: false,
      problem: { message: expect.stringMatching(/one reply, not a stream/) },
    });
  });

  test('when a 0.3 stream stays open after its final event', async () => {
    const final = {
      kind: 'status-update',
      taskId: 'task-1',
      contextId: 'context-1',
      status: { state: 'working' },
      final: true,
    };
    const { outcome } = await call(({ events }) => events(legacyTask('working'), final), {}, LEGACY);
    expect(outcome).toMatchObject({ ok: false, problem: { message: expect.stringMatching(/as final while/) } });
  });

  test.each([
    [{ id: undefined }, /has no id/],
    [{ status: { state: 'DONE' } }, /no known state/],
  ])('when the task to poll is %j', async (changes, sentence) => {
    const reply = task('working', changes);
    const { outcome } = await call(
      ({ result, operation }) => result(operation === 'GetTask' ? reply.task : reply),
      WAIT,
    );
    expect(outcome).toMatchObject({ ok: false, problem: { message: expect.stringMatching(sentence) } });
  });
});

test.each(['poll', 'push'])('following by %s outlasts a GetTask that fails once', async (follow) => {
  let fetches = 0;
  const { outcome } = await call(
    ({ operation, result, response }) => {
      if (operation !== 'GetTask') return result(operation === 'SendMessage' ? task('working') : { id: 'c', url: 'x' });
      return fetches++ === 0 ? response.writeHead(503).end() : result(task('completed').task);
    },
    { ...WAIT, follow, pushVia: 'create' },
  );
  expect(outcome).toMatchObject({ ok: true, task: { state: 'completed' } });
});

test('GetTask on 0.3 always names a history length above 0', async () => {
  const lengths = [];
  for (const historyLength of [undefined, 0, 3]) {
    const { server } = await call(
      ({ operation, result }) => result(legacyTask(operation === 'GetTask' ? 'completed' : 'working')),
      { ...WAIT, params: { message: { parts: [{ text: 'hi' }] }, configuration: { historyLength } } },
      LEGACY,
    );
    lengths.push(server.calls[1]!.params.historyLength);
  }
  expect(lengths).toEqual([100_000, 1, 3]);
});

test('text that is not UTF-8 is a finding, in a body and in a stream, and a real U+FFFD is not', async () => {
  const done = task('completed', { artifacts: [artifact('café')] });
  const body = await call(({ response }) => response.end(JSON.stringify(done), 'latin1'), { ...WAIT, binding: 'rest' });
  expect(body.rules).toContain('data/invalid-encoding');
  const streamed = (text: string, encoding: BufferEncoding) =>
    call(({ events, raw, frame, end }) => {
      events(task('working'));
      raw(Buffer.from(frame(chunk(text)).toString(), encoding));
      events(status('completed'));
      end();
    });
  expect((await streamed('café', 'latin1')).rules).toContain('data/invalid-encoding');
  expect((await streamed('caf\uFFFD', 'utf8')).rules).not.toContain('data/invalid-encoding');
});

test.each([
  ['{"task":{}}\n{"statusUpdate":{}}\n', /several JSON values in a row/],
  ['{"task":{"metadata":{"score": NaN}}}', /holds NaN/],
])('the reply %j is explained', async (body, sentence) => {
  const { json } = await call(({ response }) => response.end(body), { binding: 'rest' });
  expect(json.error.message).toMatch(sentence);
});

test('large response headers are read, and an unasked 100 Continue is named', async () => {
  const large = await call(({ response, result }) => {
    response.setHeader('x-trace', 'a'.repeat(100_000));
    result(task('completed'));
  }, WAIT);
  expect(large.outcome.ok).toBe(true);
  const early = await call(({ response, result }) => (response.writeContinue(), result(task('completed'))), WAIT);
  expect(early.json.error.message).toMatch(/100 Continue/);
});

describe('the command line', () => {
  test('says why it exits 1 when the JSON object holds no error', async () => {
    const { url } = closing(await startScriptedAgent(({ events, end }) => (events(task('working')), end())));
    const { status: exit, stderr } = await runCli(['send', url, 'hi', '--json']);
    expect([exit, stderr]).toEqual([1, expect.stringContaining('closed the stream while the task was still working')]);
  });

  test('prints a stack trace that ends a stream, and puts it in the bug report', async () => {
    const crash = 'TypeError: no oven\n    at bake (bot.js:7)\n    at main (bot.js:30)\n';
    const { url } = closing(
      await startScriptedAgent(({ events, response }) => (events(task('working')), response.end(crash))),
    );
    const home = scratchFolder();
    const { stdout, stderr } = await runCli(['send', url, 'hi'], { home });
    expect(stdout).toContain(crash);
    expect(stderr).toContain('after writing “TypeError: no oven');
    expect((await runCli(['trace', 'export'], { home })).stdout).toContain(`\`\`\`text\n${crash}\`\`\``);
  });

  test('hangs up on an endless stream once its reader has gone', async () => {
    const server = closing(await startScriptedAgent(({ events }) => events(task('working'))));
    const { child, printed, finished } = startCli(['send', server.url, 'hi']);
    await printed(/working/);
    child.stdout.destroy();
    server.calls[0]!.events(chunk('more'));
    expect((await finished).status).toBe(1);
  });

  test('names the time limit when a card does not come', async () => {
    const { url } = closing(await startScriptedAgent(() => {}));
    const { json } = await runCli(['card', `${url}/silent.json`, '--timeout', '0.2', '--json']);
    expect(json.error).toEqual({ name: 'TimeoutError', message: expect.stringContaining('time limit of 0.2 s') });
  });

  test.each([
    [['--binding', 'smoke'], /Allowed choices/],
    [['--file', 'absent.txt'], /^absent.txt cannot be read: there is no such file/],
    [['-H', 'X-Place: 東京'], /X-Place header holds/],
    [['--url', 'http://ann:gull-Harbour-22@127.0.0.1/'], /user name or password/],
  ])('answers %j with exit 2 and a JSON object', async (options, sentence) => {
    const { url, calls } = closing(await startScriptedAgent(({ end }) => end()));
    const { status: exit, json } = await runCli(['send', url, 'hi', '--json', ...options]);
    expect([exit, json.error, calls]).toEqual([
      2,
      { name: 'UsageError', message: expect.stringMatching(sentence) },
      [],
    ]);
  });
});
