import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli';
import { closing, scratchFolder, testCore } from '../support/core';
import { artifactTexts, chunk, status, task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { startSdkAgent, type SdkAgent } from '../support/sdk-agent';

let sdk: SdkAgent;
beforeAll(async () => void (sdk = await startSdkAgent()));
afterAll(() => sdk.close());

test.each(['stream', 'wait', 'poll', 'push'])('--mode %s prints the finished task', async (mode) => {
  const { status: exit, json } = await runCli(['send', sdk.url, 'こんにちは', '--mode', mode, '--json']);
  expect([exit, json.task.status.state, artifactTexts(json)]).toEqual([0, 'TASK_STATE_COMPLETED', ['こんにちは']]);
});

test('without --json it prints the answer, and how to continue a task that asks', async () => {
  const asked = await runCli(['send', sdk.url, 'ask']);
  expect([asked.status, asked.stdout]).toEqual([0, expect.stringMatching(/input-required[^]*Which night/)]);
  const [, taskId, contextId] = /--task (\S+) --context (\S+)/.exec(asked.stdout)!;
  const answered = await runCli([
    'send',
    sdk.url,
    'Friday',
    '--task',
    taskId!,
    '--context',
    contextId!,
    '--mode',
    'wait',
  ]);
  expect(answered.stdout).toMatch(/Booked at Larch Hut: Friday[^]*completed task/);
});

test('the command that continues a task reaches the agent in the same way, and shows no secret', async () => {
  const settings = ['--binding', 'rest', '--protocol', '0.3', '--bearer-env', 'TOKEN', '--insecure'];
  const headers = ['-H', 'X-Tenant: eu', '-H', 'X-Api-Key: heron-Weir-4410'];
  const { stdout } = await runCli(['send', sdk.url, 'ask', ...headers, ...settings], {
    env: { TOKEN: 'wren-Copse-77' },
  });
  const command = /Answer with: (.*)/.exec(stdout)![1];
  expect(command).toContain(`${settings.join(' ')} -H 'X-Tenant: eu' -H 'X-Api-Key: '`);
  expect(stdout).not.toMatch(/heron-Weir|wren-Copse/);
});

test('a header without its colon is refused, and not repeated', async () => {
  const { status: exit, stderr } = await runCli(['send', sdk.url, 'hi', '-H', 'Authorization Bearer heron-Weir-4410']);
  expect([exit, stderr]).toEqual([2, "error: Write each -H on one line, as 'Name: value'.\n"]);
});

test('files and data are sent as parts', async () => {
  const file = join(scratchFolder(), 'stock list.csv');
  writeFileSync(file, 'a,b\n');
  const { json } = await runCli(['send', sdk.url, '--file', file, '--data', '{"n":1}', '--json', '--binding', 'grpc']);
  expect(json.task.artifacts[0].parts).toMatchObject([
    { raw: btoa('a,b\n'), filename: 'stock list.csv', mediaType: 'text/csv' },
    { data: { n: 1 } },
  ]);
});

test('exit status: 1 for a failed task, an error and an active task; 2 for bad usage', async () => {
  const early = closing(await startScriptedAgent((call) => (call.events(task('working')), call.end())));
  const runs = await Promise.all(
    [
      ['send', sdk.url, 'fail', '--json'],
      ['call', sdk.url, 'GetTask', '{"id":"none"}', '--json'],
      ['send', early.url, 'hi', '--json'],
      ['send', sdk.url],
      ['send', sdk.url, '--file', 'no-such-file'],
      ['send', sdk.url, 'hi', '-H', 'no colon'],
      ['call', sdk.url, 'GetTask', '{id'],
      ['call', sdk.url, 'tasks/get'],
    ].map((args) => runCli(args)),
  );
  expect(runs.map((run) => run.status)).toEqual([1, 1, 1, 2, 2, 2, 2, 2]);
  expect(runs[1]!.json.error.name).toBe('TaskNotFoundError');
  expect(runs[2]!.json.findings).toMatchObject([{ rule: 'stream/closed-early', level: 'warning', count: 1 }]);
  expect(runs.slice(3).map((run) => run.stderr)).toEqual(
    [/nothing to send/, /no-such-file cannot be read/, /'Name: value'/, /not valid JSON/, /--protocol 0.3/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
});

test('numbers in data go out and come back exactly as written', async () => {
  const data = '{"id":9007199254740993,"price":12.50}';
  const echo = closing(
    await startScriptedAgent((call) => {
      const sent = String(call.params.message.parts[0].data.id);
      call.raw(
        call
          .frame(task('completed', { artifacts: [{ artifactId: sent, parts: [{ data: 0 }] }] }))
          .toString()
          .replace('"data":0', `"data":${data}`),
      );
      call.end();
    }),
  );
  const { stdout } = await runCli(['send', echo.url, '--data', data, '--json']);
  expect(stdout).toContain(`"artifactId":"9007199254740993","parts":[{"data":${data}}]`);
});

test('an agent without streaming is waited for', async () => {
  const plain = closing(
    await startScriptedAgent((call) => call.result(task('completed')), { card: { capabilities: {} } }),
  );
  expect((await runCli(['send', plain.url, 'hi'])).status).toBe(0);
  expect(plain.calls.map(({ operation }) => operation)).toEqual(['SendMessage']);
});

test("an agent's text cannot drive the terminal", async () => {
  const rude = closing(
    await startScriptedAgent(
      (call) => (call.events(task('working'), chunk('\x1b[2Jhi\u202e'), status('completed')), call.end()),
    ),
  );
  expect((await runCli(['send', rude.url, 'hi'])).stdout).toContain('\\u{1b}[2Jhi\\u{202e}');
});

test('SIGINT hangs up, and what arrived is in history', async () => {
  const hanging = closing(await startScriptedAgent((call) => call.events(task('working'), chunk('so far'))));
  const home = scratchFolder();
  const { child, printed, finished } = startCli(['send', hanging.url, 'hi'], { home });
  await printed(/so far/);
  child.kill('SIGINT');
  expect(await finished).toMatchObject({ status: 1, stderr: expect.stringMatching(/stopped from this side/) });
  const { items } = await testCore({ home }).recorder.list({ offset: 0, limit: 5 });
  expect(items).toMatchObject([{ title: 'hi', state: 'working', status: 'done', events: 2 }]);
});

test('a stream that stays open after its task has stopped does not hang the command', async () => {
  const lingering = closing(
    await startScriptedAgent((call) =>
      call.events(task('working'), chunk('a'), status(call.params.message.parts[0].text, 'Well?')),
    ),
  );
  const [finished, waiting] = await Promise.all(
    ['completed', 'input-required'].map((state) => runCli(['send', lingering.url, state, '--json'])),
  );
  expect([finished!.status, finished!.json.findings]).toMatchObject([0, [{ rule: 'stream/not-closed' }]]);
  expect([waiting!.status, waiting!.json.findings]).toEqual([0, []]);
});
