import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import { exportTrace } from '../../electron/traces/traces';
import { CLI, runCli, startCli } from '../support/cli';
import { closing, scratchFolder, testCore } from '../support/core';
import { appended, status, task } from '../support/payloads';
import { Script } from '../support/script';
import { startScriptedAgent } from '../support/scripted-agent';
import { fileWith, stored } from '../support/trace-files';

let demo: Awaited<ReturnType<typeof startDemoAgent>>;
beforeAll(async () => void (demo = await startDemoAgent({})));
afterAll(() => demo.close());

test('a traced call is shown, converted and compared, and none of that enters history', async () => {
  const cwd = scratchFolder();
  const sent = await runCli(['send', demo.url, 'misbehave', '--json', '--trace', 'a.a2atrace'], { cwd });
  await runCli(['send', demo.url, 'fail', '--trace', 'b.a2atrace'], { cwd });
  const home = scratchFolder();
  const trace = (...args: string[]) => runCli(['trace', ...args], { cwd, home, env: { TMPDIR: home } });

  expect(await trace('show', 'a.a2atrace', '--json')).toMatchObject({ status: 0, stdout: sent.stdout });
  expect((await trace('show', 'a.a2atrace')).stdout).toMatch(/Demo Trail Guide[^]*dry socks[^]*event-after-terminal/);
  const muted = await trace('show', 'a.a2atrace', '--json', '--mute', sent.json.findings[0].rule);
  expect(muted.json.findings).toEqual(sent.json.findings.slice(1));
  expect((await trace('export', 'a.a2atrace', '-o', 'a.har', '--json')).json).toMatchObject({
    format: 'har',
    exchanges: 1,
  });
  expect(await trace('diff', 'a.a2atrace', 'a.har')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No differences/),
  });
  const different = await trace('diff', 'a.a2atrace', 'b.a2atrace', '--json');
  expect(different).toMatchObject({ status: 1, json: { same: false } });
  expect(different.json.differences[0]).toMatchObject({
    change: 'changed',
    after: { content: 'SendStreamingMessage\nfail' },
  });
  expect(readdirSync(home)).toEqual([]);
});

test('export takes the latest recording of history, or one by the start of its id', async () => {
  const [home, cwd] = [scratchFolder(), scratchFolder()];
  const lens = (...args: string[]) => runCli(args, { home, cwd });
  expect(await lens('trace', 'export')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('History is empty'),
  });
  for (const prompt of ['first words', 'second words']) await lens('send', demo.url, prompt);
  expect((await lens('trace', 'export')).stdout).toContain('second words');
  const id = /^\w+(?=.*first words)/m.exec((await lens('trace', 'list')).stdout)![0];
  await lens('trace', 'export', id, 'page.html');
  expect(readFileSync(join(cwd, 'page.html'), 'utf8')).toContain('first words');
});

test('the command in a bug report makes the same request', async () => {
  const agent = closing(
    await startScriptedAgent((call) => (call.events(task('working'), status('failed')), call.end())),
  );
  const home = scratchFolder();
  const said = 'it\'s $(echo odd) ``` "here"';
  const headers = [
    '-H',
    'Authorization: Bearer tok-81f3-c0de-77',
    '-H',
    'X-Api-Key: key-0b7e-4410',
    '-H',
    'X-Team: blue',
  ];
  await runCli(['send', agent.url, said, '--binding', 'rest', ...headers], { home });
  const report = (await runCli(['trace', 'export'], { home })).stdout;
  const command = /^(`+)sh\n([^]*?)\n\1$/m.exec(report)![2]!.replace(/^a2a-lens/, '"$NODE" "$CLI"');
  const env = { NODE: process.execPath, CLI, A2A_LENS_HOME: home, A2A_TOKEN: 'new-token', A2A_API_KEY: 'new-key' };
  await text(spawn('sh', ['-c', command], { env: { ...process.env, ...env } }).stdout);
  expect(agent.calls[1]).toMatchObject({
    binding: 'rest',
    operation: 'SendStreamingMessage',
    params: { message: { parts: [{ text: said }] } },
    headers: { authorization: 'Bearer new-token', 'x-api-key': 'new-key', 'x-team': 'blue' },
  });
});

test('--trace is written after a time-out, an interrupt and a missing card', async () => {
  const cwd = scratchFolder();
  const agent = closing(await startScriptedAgent((call) => call.events(task('working'))));
  const shown = async (name: string) => (await runCli(['trace', 'show', name], { cwd })).stdout;

  expect((await runCli(['send', agent.url, 'hi', '--timeout', '2', '--trace', 'late'], { cwd })).status).toBe(1);
  expect(await shown('late')).toContain('time limit');

  const running = startCli(['call', agent.url, 'SubscribeToTask', '{"id":"task-1"}', '--trace', 'stopped'], { cwd });
  await running.printed(/working/);
  running.child.kill('SIGINT');
  await running.finished;
  expect(await shown('stopped')).toContain('by the client');

  const cardless = closing(await startScriptedAgent(() => {}, { card: () => ['no card'] }));
  expect((await runCli(['send', cardless.url, 'hi', '--trace', 'no-card'], { cwd })).status).toBe(1);
  expect(await shown('no-card')).toContain('agent-card.json');
});

test('a path that cannot be written is refused before the call, and a file that cannot be read exits with 2', async () => {
  const agent = closing(await startScriptedAgent((call) => call.end()));
  const folder = scratchFolder();
  for (const path of [join(folder, 'absent/call.a2atrace'), folder]) {
    const refused = await runCli(['send', agent.url, 'hi', '--trace', path]);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot be written') });
  }
  expect(agent.calls).toEqual([]);

  const output = join(folder, 'out.html');
  const foreign = await runCli(['trace', 'export', fileWith('some notes'), output, '--json']);
  expect(foreign).toMatchObject({
    status: 2,
    json: { error: { message: expect.stringContaining('neither a trace') } },
  });
  expect(existsSync(output)).toBe(false);
});

test('a rule stays muted in every recording of a long trace', async () => {
  const core = testCore();
  const { frames } = new Script().stream(task('working'), appended('orphan'), status('completed'));
  const recordingIds = await Promise.all(Array.from({ length: 100 }, () => stored(core, frames)));
  const path = fileWith('');
  await exportTrace(core, { recordingIds, path });
  const mentions = async (...options: string[]) =>
    (await runCli(['trace', 'show', path, '--json', ...options])).stdout.includes('artifact/append-unknown');
  expect([await mentions(), await mentions('--mute', 'artifact/append-unknown')]).toEqual([true, false]);
});
