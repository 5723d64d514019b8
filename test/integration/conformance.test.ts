import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lastReport } from '../../electron/conformance/check-store';
import { runCheck } from '../../electron/conformance/run-check';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import { CARD_PATH } from '../../shared/card/address';
import { encodeErrorReply } from '../../shared/protocol/encode-error-reply';
import { isClean, type CheckReport } from '../../shared/conformance/check-report';
import { REPORT_FILES } from '../../shared/conformance/report-files';
import { isTerminal } from '../../shared/protocol/states';
import { generateCertificates } from '../support/certificates';
import { runCli, startCli } from '../support/cli';
import { callAgent, closing, scratchFolder, testCore } from '../support/core';
import { PROMPTS, startFaultyAgent, TOKENS, type FaultyAgent } from '../support/faulty-agent/faulty-agent';
import { task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { startSdkAgent } from '../support/sdk-agent';

const headers: [string, string][] = [['Authorization', `Bearer ${TOKENS.first}`]];
const unfinished = ({ jobs }: FaultyAgent) =>
  [...jobs.values()].filter((job) => !isTerminal(job.state) || job.configs.size > 0);
const resultsOf = ({ probes }: CheckReport, rule: string) => probes.filter((probe) => probe.rule === rule);

describe('the check', () => {
  test("leaves the user's tasks, webhooks and history alone, and reads the card once", async () => {
    const agent = closing(await startFaultyAgent());
    const core = testCore({ workspace: true });
    const params = { message: { parts: [{ text: 'ask' }] } };
    const { json } = await callAgent(core, {
      agent: agent.url,
      headers,
      params,
      operation: 'SendMessage',
      follow: 'push',
      pushVia: 'create',
    });
    core.webhook.answer = 'stall';
    agent.requests.length = 0;

    const only = ['push/delete-ineffective', 'push/no-retry', 'cancel'];
    const report = await runCheck(core, {
      agent: agent.url,
      scope: 'all',
      headers,
      prompts: PROMPTS,
      only,
      patient: true,
    });
    expect(report.probes.filter(({ verdict }) => verdict !== 'passed')).toEqual([]);
    expect(unfinished(agent).map(({ id, state, configs }) => [id, state, configs.size])).toEqual([
      [json.task.id, 'input-required', 1],
    ]);
    expect(core.webhook.status).toMatchObject({ answer: 'stall', registrations: [{ taskId: json.task.id }] });
    expect((await core.recorder.list({ offset: 0, limit: 10 })).total).toBe(1);
    expect(agent.requests.filter((path) => path === CARD_PATH)).toHaveLength(1);
  });

  test('cleans up when it is stopped in the middle of a probe, and passes nothing that it did not finish', async () => {
    const agent = closing(await startFaultyAgent({ faults: ['push/timeout'] }));
    const stopper = new AbortController();
    const request = { agent: agent.url, headers, prompts: PROMPTS, only: ['push/timeout', 'version'], patient: true };
    const running = runCheck(testCore(), { ...request, scope: 'all' }, { signal: stopper.signal });
    await expect
      .poll(() => unfinished(agent).filter(({ configs }) => configs.size > 0), { timeout: 20_000 })
      .toHaveLength(2);
    stopper.abort();

    const report = await running;
    expect(unfinished(agent)).toEqual([]);
    expect([report.status, isClean(report), report.notes]).toEqual(['stopped', false, []]);
    const later = report.probes.filter(({ rule }) => /^(push|version|binding)\//.test(rule));
    expect(new Set(later.map(({ verdict, message }) => `${verdict}: ${message}`))).toEqual(
      new Set(['not-tested: The check was stopped.']),
    );
  });

  test('keeps only the last check of an agent', async () => {
    const agent = closing(await startFaultyAgent({ profile: 'plain' }));
    const core = testCore();
    await runCheck(core, { agent: agent.url, scope: 'grid' });
    const second = await runCheck(core, { agent: agent.url, scope: 'grid' });
    const { items } = await core.recorder.list({ kinds: ['check'], offset: 0, limit: 100 });
    expect(items.map(({ id }) => id).sort()).toEqual(second.recordingIds.toSorted());
    expect(await lastReport(core, agent.url, 'grid')).toEqual(second);
    expect([agent.jobs.size, second.grid.map(({ observed }) => observed)]).toEqual([
      0,
      ['served', 'served', 'not-tried', 'not-served', 'not-served', 'not-tried'],
    ]);
  });

  test('a silent agent runs into the time limit, which is neither a pass nor a failure', async () => {
    const agent = closing(await startScriptedAgent(() => {}));
    const report = await runCheck(testCore(), { agent: agent.url, scope: 'all', version: '1.0', timeoutSeconds: 1 });
    expect(new Set(report.probes.map(({ verdict }) => verdict))).toEqual(new Set(['not-tested']));
    expect(report.obstacles).toEqual(Array(3).fill(expect.stringContaining('time limit of 1 s')));
    expect(isClean(report)).toBe(false);
  });

  test('an agent that knows only the streaming call is served, and lacks operations', async () => {
    const agent = closing(
      await startScriptedAgent(({ operation, events, end, response }) => {
        if (operation === 'SendStreamingMessage') return (events(task('completed')), end());
        response.setHeader('content-type', 'application/json');
        response.end(JSON.stringify({ jsonrpc: '2.0', id: 1, error: { code: -32601, message: 'Method not found' } }));
      }),
    );
    const only = ['capability/operation-missing'];
    const report = await runCheck(testCore(), {
      agent: agent.url,
      scope: 'all',
      binding: 'jsonrpc',
      version: '1.0',
      only,
    });
    const rules = report.findings.map(({ rule }) => rule);
    expect(report.grid[0]!.observed).toBe('served');
    expect(rules).toContain(only[0]);
    expect(report.findings.filter(({ message }) => message.includes('not served'))).toEqual([]);
  });

  test.each([
    [['SendMessage'], ['send/terminal-task', 'cancel/not-idempotent', 'push/config-lost', 'list/cursor-broken']],
    [
      ['SendMessage', 'GetTask'],
      ['send/context-mismatch', 'send/invalid-accepted', 'jsonrpc/standard-code'],
    ],
  ] as const)('an agent that lacks %j gets its tasks by a stream', async (lacks, only) => {
    const agent = closing(await startFaultyAgent({ lacks: [...lacks], faults: [only[0]] }));
    const request = { agent: agent.url, headers, prompts: PROMPTS, only: [...only, 'send/did-not-return'] };
    const report = await runCheck(testCore(), { ...request, scope: 'all', binding: 'jsonrpc' });
    const rules = ['capability/operation-missing', ...request.only];
    expect(rules.map((rule) => resultsOf(report, rule)[0]!.verdict)).toEqual([
      'failed',
      'failed',
      ...only.slice(1).map(() => 'passed'),
      'not-tested',
    ]);
    expect([report.obstacles, report.notes]).toEqual([[expect.stringContaining('as streams')], []]);
    expect([report.tasksCreated, unfinished(agent)]).toEqual([agent.jobs.size, []]);
  });

  test.each(['fails', 'never answers'])('an agent whose SendMessage %s is checked by streams', async (fault) => {
    const endpoint = { binding: 'rest', version: '1.0' } as const;
    const agent = closing(
      await startScriptedAgent((call) => {
        if (call.operation === 'SendMessage') return fault === 'fails' && call.response.writeHead(500).end();
        if (call.operation !== 'SendStreamingMessage' || call.params.message.taskId) {
          const { status, headers, body } = encodeErrorReply(endpoint, 'TaskNotFoundError', 'No such task.');
          return call.response.writeHead(status, headers.flat()).end(body);
        }
        call.events(task('completed'));
        call.end();
      }),
    );
    const request = { ...endpoint, agent: agent.url, timeoutSeconds: 1 };
    const report = await runCheck(testCore(), { ...request, scope: 'all', only: ['send/unknown-task'] });
    expect(resultsOf(report, 'capability/operation-missing')[0]!.verdict).toBe('not-tested');
    expect(resultsOf(report, 'send/unknown-task')[0]!.verdict).toBe('passed');
    expect(report.obstacles).toEqual([expect.stringContaining('as streams')]);
  });

  test('the grid sees an agent that has the wrong error for an unknown task', async () => {
    const agent = closing(await startFaultyAgent({ profile: 'plain', faults: ['task/not-found-error'] }));
    const { grid } = await runCheck(testCore(), { agent: agent.url, scope: 'grid', binding: 'jsonrpc' });
    expect(grid[0]).toMatchObject({ observed: 'served', detail: expect.stringContaining('ListTasks') });
  });

  test('the grid makes no send, and the full check cancels a task that an empty send starts', async () => {
    const agent = closing(
      await startScriptedAgent(({ operation, params, result, response }) => {
        if (operation === 'CancelTask') return result(task('canceled').task);
        if (operation !== 'SendMessage') return response.writeHead(404).end();
        result(params.message ? task('completed', { id: 'ordinary' }) : task('working'));
      }),
    );
    const request = { agent: agent.url, binding: 'rest', version: '1.0', only: ['card'] } as const;
    const check = (scope: 'grid' | 'all') => runCheck(testCore(), { ...request, only: [...request.only], scope });
    expect(resultsOf(await check('grid'), 'card/interface-mismatch')[0]!.message).toContain('GetTask is not served');
    expect(agent.calls.map(({ operation }) => operation)).toEqual(['GetTask']);

    expect(await check('all')).toMatchObject({ grid: [{ observed: 'served' }], tasksCreated: 2, notes: [] });
    expect(agent.calls.find(({ operation }) => operation === 'CancelTask')!.params.id).toBe(task('working').task.id);
  });

  test('an agent that only replies directly is not blamed for having no tasks', async () => {
    const message = { messageId: 'm', contextId: 'c', role: 'ROLE_AGENT', parts: [{ text: 'Hello.' }] };
    const agent = closing(await startScriptedAgent((call) => call.result({ message }), { card: { capabilities: {} } }));
    const only = ['cancel/terminal-task'];
    const report = await runCheck(testCore(), { agent: agent.url, scope: 'all', binding: 'jsonrpc', only });
    expect(resultsOf(report, only[0]!)).toMatchObject([
      { verdict: 'not-tested', message: expect.stringContaining('replies directly') },
    ]);
  });

  test('sends no credential from https down to an http interface until the user agrees', async () => {
    const certificates = generateCertificates();
    onTestFinished(certificates.remove);
    const plain = closing(await startFaultyAgent());
    const supportedInterfaces = [{ url: `${plain.url}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
    const tls = { key: certificates.read('server.key'), cert: certificates.read('server.pem') };
    const { url } = closing(await startSdkAgent({ tls, card: { supportedInterfaces } }));
    const core = testCore();
    const ca = certificates.read('ca.pem').toString();
    core.access.useForThisRun({ address: url, credentials: [], tls: { ca }, allowOrigins: [] });
    for (const secret of [{ headers }, { otherIdentity: TOKENS.second }]) {
      const refused = runCheck(core, { agent: url, scope: 'all', ...secret });
      await expect(refused).rejects.toMatchObject({ code: 'origin-consent' });
    }
    expect(plain.requests).toEqual([]);
  });

  test("an agent's words stay text in the Markdown report", async () => {
    const agent = closing(await startFaultyAgent({ profile: 'plain' }));
    const report = await runCheck(testCore(), { agent: agent.url, scope: 'grid' });
    const markdown = REPORT_FILES.markdown.write({
      ...report,
      agentName: '<img src=x> ![a](https://b.example)\n# c | d',
    });
    expect(markdown.split('\n')[0]).toBe(
      '# Conformance of \\<img src=x\\> \\!\\[a\\](https\\://b.example) \\# c \\| d',
    );
  });
});

describe('a2a-lens check', () => {
  test('the demo agent passes on every binding and version', async () => {
    const demo = closing(await startDemoAgent());
    const prompts = ['--long-prompt', 'slow 60', '--input-prompt', 'ask', '--auth-prompt', 'auth'];
    const { status, json, stderr } = await runCli(['check', demo.url, '--json', ...prompts]);
    expect(json).toMatchObject({ ok: true, findings: [], notes: [], obstacles: [], summary: { failed: 0 } });
    expect(json.grid.map(({ observed }: any) => observed)).toEqual(Array(6).fill('served'));
    expect(json.summary.passed).toBeGreaterThan(110);
    expect([status, stderr]).toEqual([0, expect.stringContaining('creates tasks')]);
  }, 90_000);

  test('an error gives exit 1, and is in every report', async () => {
    const agent = closing(await startFaultyAgent({ faults: ['send/unknown-task'] }));
    const [junit, markdown, trace] = ['r.xml', 'r.md', 'r.a2atrace'].map((name) => join(scratchFolder(), name));
    const args = [
      'check',
      agent.url,
      '--bearer-env',
      'FIRST',
      '--other-identity-env',
      'SECOND',
      '--only',
      'send',
      '--only',
      'auth',
    ];
    const env = { FIRST: TOKENS.first, SECOND: TOKENS.second };
    const { status, stdout } = await runCli([...args, '--junit', junit!, '--markdown', markdown!, '--trace', trace!], {
      env,
    });
    expect(status).toBe(1);
    expect(stdout).toContain('Every interface: A message to an unknown task was accepted');
    expect(stdout).toContain('It needs a message that starts a long task. (--long-prompt)');
    expect(readFileSync(junit!, 'utf8')).toMatch(/<testsuites [^>]*failures="2" errors="0" skipped="6"/);
    expect(readFileSync(markdown!, 'utf8')).toContain('(`send/unknown-task`) | **failed** | **failed** |');
    expect((await runCli(['trace', 'show', trace!])).stdout).toMatch(/JSON-RPC 1.0[^]*SendMessage[^]*HTTP\+JSON 1.0/);

    const { json } = await runCli([...args, '--json', '--binding', 'rest'], { env });
    expect(json.findings).toMatchObject([
      { rule: 'send/unknown-task', level: 'error', pointer: '', count: 1, on: ['HTTP+JSON 1.0'] },
    ]);
    expect(JSON.stringify(json)).not.toMatch(/users-token/);

    const muted = await runCli([...args, '--json', '--binding', 'rest', '--mute', 'send/unknown-task'], { env });
    expect([muted.status, muted.json.findings, muted.json.summary.passed]).toEqual([0, [], json.summary.passed]);
  });

  test('a warning alone gives exit 0, and an agent that could not be checked exit 1', async () => {
    const agent = closing(await startFaultyAgent({ faults: ['version/patch-considered'] }));
    const args = ['check', agent.url, '--only', 'version', '--json'];
    const warned = await runCli([...args, '-H', headers[0]!.join(': ')]);
    expect([warned.status, warned.json.findings]).toMatchObject([0, [{ level: 'warning' }]]);
    const locked = await runCli(args);
    expect([locked.status, locked.json.summary.passed, locked.json.obstacles[0]]).toEqual([
      1,
      0,
      expect.stringContaining('Sign in'),
    ]);
    await agent.close();
    const [junit, markdown] = ['r.xml', 'r.md'].map((name) => join(scratchFolder(), name));
    const gone = await runCli([...args, '--junit', junit!, '--markdown', markdown!]);
    expect([gone.status, gone.json.findings]).toMatchObject([1, [{ rule: 'card/unavailable' }]]);
    expect(readFileSync(junit!, 'utf8')).toMatch(/tests="1" failures="1"[^]*card\/unavailable[^]*was refused/);
    expect(readFileSync(markdown!, 'utf8')).toMatch(/1 error[^]*was refused/);
  });

  test('a card file that cannot be read is an error in the JUnit report', async () => {
    const cwd = scratchFolder();
    const { status } = await runCli(['check', 'missing.json', '--junit', 'r.xml'], { cwd });
    expect(status).toBe(2);
    expect(readFileSync(join(cwd, 'r.xml'), 'utf8')).toMatch(/errors="1"[^]*<error message="[^"]*missing.json/);
  });

  test('Ctrl-C cleans up and still reports', async () => {
    const agent = closing(await startFaultyAgent({ faults: ['push/timeout'] }));
    const options = [
      '-H',
      headers[0]!.join(': '),
      '--long-prompt',
      'long',
      '--only',
      'push/timeout',
      '--patient',
      '--json',
    ];
    const { child, finished } = startCli(['check', agent.url, ...options]);
    await expect.poll(() => unfinished(agent).some(({ configs }) => configs.size > 0), { timeout: 20_000 }).toBe(true);
    child.kill('SIGINT');
    const { status, json } = await finished;
    expect([status, json.status, unfinished(agent)]).toEqual([1, 'stopped', []]);
  });

  test.each([
    [['--only', 'sned'], 'No probe is called “sned”'],
    [['--other-identity-env', 'NO_SUCH_VARIABLE'], 'is not set'],
    [['--junit', '/no/such/folder/r.xml'], '/no/such/folder'],
  ])('%j is bad usage, and nothing is sent', async (options, reason) => {
    const agent = closing(await startFaultyAgent());
    const { status, stderr } = await runCli(['check', agent.url, ...options]);
    expect([status, stderr, agent.requests]).toEqual([2, expect.stringContaining(reason), []]);
  });
});
