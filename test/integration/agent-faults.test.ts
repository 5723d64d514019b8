import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { callAgent, closing, testCore } from '../support/core';
import { appended, artifactTexts, chunk, status, task } from '../support/payloads';
import { startScriptedAgent, type ScriptedCall } from '../support/scripted-agent';

const scripted = async (script: (call: ScriptedCall) => unknown) => closing(await startScriptedAgent(script)).url;
const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=96' } };

/** Writes the same bytes until the client hangs up, or far past any limit. */
async function flood({ raw, response, closed }: ScriptedCall, bytes: Uint8Array) {
  for (let sent = 0; sent < 2 ** 30 && !response.destroyed; sent += bytes.length) {
    raw(bytes);
    if (response.writableNeedDrain) await Promise.race([once(response, 'drain'), closed]);
  }
  response.end();
}

test('an agent that never answers is left at the time limit', async () => {
  const { json } = await callAgent(testCore(), { agent: await scripted(() => {}), timeoutSeconds: 1 });
  expect(json.error.name).toBe('TimeoutError');
});

test('an agent that drips a byte at a time is read whole', async () => {
  const agent = await scripted(async (call) => {
    for (const byte of Buffer.concat([chunk('ü😀'), status('completed')].map(call.frame)))
      await sleep(1, call.raw(Uint8Array.of(byte)));
    call.end();
  });
  expect(artifactTexts((await callAgent(testCore(), { agent })).json)).toEqual(['ü😀']);
});

test('a reset before any answer is named', async () => {
  const agent = await scripted(({ response }) => response.socket!.resetAndDestroy());
  expect((await callAgent(testCore(), { agent })).json.error.message).toMatch(
    /closed the connection without answering/,
  );
});

test('a stream that never ends is kept up to the time limit', async () => {
  const agent = await scripted(
    (call) => (call.events(task('working'), chunk('a')), flood(call, call.frame(appended('a')))),
  );
  const { json } = await callAgent(testCore(), { agent, timeoutSeconds: 2 });
  expect([json.error.name, artifactTexts(json)[0]]).toEqual(['TimeoutError', expect.stringMatching(/^a+$/)]);
});

test('a line that never ends is refused at the limit, within a small heap', async () => {
  const agent = await scripted(
    (call) => (call.events(task('working')), call.raw('data: "'), flood(call, Buffer.alloc(2 ** 20, 'x'))),
  );
  const { status: exit, json } = await runCli(['send', agent, 'hi', '--json'], SMALL_HEAP);
  expect([exit, json.error.name, json.task.status.state]).toEqual([1, 'LimitError', 'TASK_STATE_WORKING']);
});

test('a compression bomb is refused, within a small heap', async () => {
  const member = gzipSync(`: ${'x'.repeat(2 ** 20)}\n`);
  const agent = await scripted(({ response }) => {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'content-encoding': 'gzip' });
    response.end(Buffer.concat(Array(2000).fill(member)));
  });
  const { json } = await runCli(['send', agent, 'hi', '--json'], SMALL_HEAP);
  expect(json.error.message).toMatch(/unpacks to more than/);
});

test('an event nested too deeply is refused, and the stream goes on', async () => {
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const agent = await scripted((call) => {
    call.events(task('working'));
    call.raw(
      call
        .frame(chunk([{ data: 0 }]))
        .toString()
        .replace('"data":0', `"data":${deep}`),
    );
    call.events(status('completed'));
    call.end();
  });
  const { outcome, rules } = await callAgent(testCore(), { agent });
  expect([outcome.task?.state, rules]).toEqual(['completed', ['data/too-deep']]);
});
