import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDemoAgent, type DemoAgent } from '../../electron/demo/demo-agent';
import { ROOT } from '../../scripts/root';
import { runCli, startCli } from '../support/cli';
import { sending, writeFiles } from '../support/collection-files';
import { closing, scratchFolder } from '../support/core';
import { startSdkAgent } from '../support/sdk-agent';

const EXAMPLE = join(ROOT, 'examples/trail-guide');
let demo: DemoAgent;
beforeAll(async () => void (demo = await startDemoAgent()));
afterAll(() => demo.close());

function collection(files: Record<string, string>, settings = '') {
  return writeFiles(scratchFolder(), {
    'collection.yml': `format: 1\nname: T\nagent: ${demo.url}\n${settings}`,
    ...files,
  });
}
const verdicts = (json: any) => json.requests.map((request: any) => `${request.file} ${request.verdict}`);

test('the example collection passes against the demo agent, on every binding and version', async () => {
  const junit = join(scratchFolder(), 'out/junit.xml');
  const run = await runCli(['run', EXAMPLE, '--env', 'weekend', '--var', `baseUrl=${demo.url}`, '--junit', junit]);
  expect(run.stdout).toContain('pass  Booking / Ask for a bunk  input-required');
  expect(run.stdout).toMatch(/\n9 passed\n$/);
  expect(run.status).toBe(0);
  expect(readFileSync(junit, 'utf8')).toContain('<testsuites name="Trail guide" tests="9" failures="0" errors="0"');

  const matrix = await runCli(['run', join(EXAMPLE, '1-booking'), '--agent', demo.url, '--matrix', '--json']);
  expect(matrix.json).toMatchObject({ passed: 24, failed: 0 });
  expect(new Set(matrix.json.requests.map((request: any) => request.interface)).size).toBe(6);
  expect(matrix.json.differences).toContainEqual(
    expect.objectContaining({ name: 'Ask for a bunk', aspect: 'findings' }),
  );
});

test('every kind of check can fail, with expected beside actual and a trace', async () => {
  const checks = `expect:
  state: failed
  states: [working]
  error: TaskNotFoundError
  textContains: files summary
  textMatches: ^nowhere$
  artifact: {name: summary, mediaType: text/csv}
  values: {$.task.status.state: TASK_STATE_FAILED}
  dataSchema: schema.json
  maxFirstEventMs: 0.001
  maxDurationMs: 0.001
capture:
  gone: $.task.missing
`;
  const root = collection({
    'schema.json': '{ "properties": { "km": { "type": "string" } } }',
    '1.yml': sending('files summary', checks),
    '2.yml': sending('"{{gone}}"'),
    '9.yml': sending('fail'),
    '10.yml': sending('misbehave', 'expect:\n  noErrorFindings: true\n'),
  });
  const traces = scratchFolder();
  const { json, status } = await runCli(['run', root, '--json', '--trace', traces]);
  expect(verdicts(json)).toEqual(['1.yml failed', '2.yml error', '9.yml failed', '10.yml failed']);
  expect(json.requests[0].checks.map((check: any) => check.passed)).toEqual(Array(11).fill(false));
  expect(json.requests[0].checks).toContainEqual({
    name: 'state',
    passed: false,
    expected: 'failed',
    actual: 'completed',
  });
  expect(json.requests[1].reason).toBe('The variable {{gone}} has no value.');
  expect(existsSync(join(traces, '10.a2atrace'))).toBe(true);
  expect(status).toBe(1);

  const rules = json.requests[3].findings.map((finding: any) => finding.rule);
  writeFiles(root, { 'collection.yml': `agent: ${demo.url}\nmute: [${rules.slice(1)}]\n` });
  expect((await runCli(['run', join(root, '10.yml'), '--json', '--mute', rules[0]])).json).toMatchObject({
    passed: 1,
    findings: [],
  });
});

test('values stay values, and numbers keep their digits', async () => {
  const value = 'a "quoted"\nline: {{other}}';
  const root = collection({
    'größe.yaml': `\uFEFFprotocol: 1.0\n${sending('"{{v}}"', '      - text: 1.50\n')}`.replaceAll('\n', '\r\n'),
    'survey.yml': `seq: 1\n${sending('tip')}`,
    'z.yml': sending('x', '      - data: {n: 12.50}\nexpect:\n  values:\n    $..artifacts[0].parts[1].data.n: 12.5\n'),
  });
  const { json } = await runCli(['run', root, '--var', `v=${value}`, '--json']);
  expect(verdicts(json)).toEqual(['survey.yml passed', 'größe.yaml passed', 'z.yml passed']);
  expect(json.requests[1].task.artifacts[0].parts.map((part: any) => part.text)).toEqual([value, '1.50']);
});

test('a broken file is named with its line, and the rest still run', async () => {
  const root = collection({
    'a.yml': 'name: a\noperation: [\n',
    'b.yml': sending('tip'),
    'c/folder.yml': 'auth: 7\n',
    'c/d.yml': sending('tip'),
  });
  const { stdout, status } = await runCli(['run', root]);
  expect(stdout).toMatch(/a\.yml:3: [^]*pass {2}b[^]*c\/folder\.yml:1: auth [^]*1 passed, 2 failed/);
  expect(status).toBe(2);
});

test('what cannot be run is refused with status 2', async () => {
  const root = collection({ 'a.yml': sending('tip'), 'empty/folder.yml': '' });
  const newer = writeFiles(scratchFolder(), { 'collection.yml': 'format: 2\n' });
  for (const [args, message] of [
    [[root, '--env', 'prod'], /no environment “prod”/],
    [[join(root, 'empty')], /holds no requests/],
    [[scratchFolder()], /not in a collection/],
    [[newer], /format 2.*Update A2A Lens/],
  ] as const) {
    expect(await runCli(['run', ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  }
});

test('a stranger’s collection reads nothing outside its folder, and cannot hang the run', async () => {
  const outside = writeFiles(scratchFolder(), { 'private.json': '{"name":"private-words"}', 'r.yml': sending('tip') });
  const attaching = (path: string) => sending('x', `      - file: ${path}\n`);
  const root = collection(
    {
      '.env': 'private-words',
      'absolute.yml': attaching(join(outside, 'private.json')),
      'card.yml': sending('x', `agent: ${join(outside, 'private.json')}\n`),
      'card-link.yml': sending('x', 'agent: link/private.json\n'),
      'climbing.yml': attaching(`../${outside.split(/[\\/]/).at(-1)}/private.json`),
      'environment.yml': sending('"{{PRIVATE}} {{process.env.PRIVATE}}"'),
      'hidden.yml': attaching('.env'),
      'linked.yml': attaching('link/private.json'),
      'schema.yml': sending('x', 'expect:\n  dataSchema: link/private.json\n'),
      'slow.yml': sending(`${'a'.repeat(60)}!`, 'expect:\n  textMatches: ^(a+)+$\n'),
    },
    'secrets: [PRIVATE]\n',
  );
  symlinkSync(outside, join(root, 'link'), 'junction');
  symlinkSync(join(outside, 'r.yml'), join(root, 'request-link.yml'));
  const { json, stdout } = await runCli(['run', root, '--json'], {
    env: { PRIVATE: 'private-words', A2A_LENS_SECRET_PRIVATE: 'private-words' },
  });
  const reasons = Object.fromEntries(json.requests.map((one: any) => [one.name, one.reason ?? one.checks[0].actual]));
  for (const name of ['absolute', 'card', 'card-link', 'climbing', 'linked', 'schema', 'request-link']) {
    expect(reasons[name]).toMatch(/outside the collection’s folder/);
  }
  expect(reasons.hidden).toMatch(/hidden files/);
  expect(reasons.environment).toMatch(/--secret-env PRIVATE=VAR/);
  expect(reasons.slow).toMatch(/took too long/);
  expect(stdout).not.toContain('private-words');
});

test('a secret comes from the variable that the command names, and stays out of reports', async () => {
  const root = collection(
    { 'a.yml': 'operation: GetExtendedAgentCard\n', 'b.yml': 'operation: GetExtendedAgentCard\nauth: none\n' },
    'secrets: [apiToken]\nauth:\n  type: bearer\n  token: "{{apiToken}}"\n',
  );
  const { json, stdout } = await runCli(['run', root, '--json', '--secret-env', 'apiToken=CI_TOKEN'], {
    env: { CI_TOKEN: 'tok-8f3a91c2d7' },
  });
  expect(verdicts(json)).toEqual(['a.yml passed', 'b.yml failed']);
  expect(stdout).not.toContain('tok-8f3a91c2d7');
  for (const pasted of ['tok-8f3a91c2d7', 'tok_8f3a91c2d7']) {
    const refused = await runCli(['run', root, '--secret-env', `apiToken=${pasted}`]);
    expect(refused.stdout + refused.stderr).toContain('environment variable');
    expect(refused.stdout + refused.stderr).not.toContain(pasted);
  }
});

test.each(['tok.8f3a91+c2d7', 'tok8f3a91c2d7'])('a pattern or a path keeps the secret %s masked', async (token) => {
  const checks = `expect:\n  textMatches: ^{{token}}$\n  values:\n    $['{{token}}']: 1\n`;
  const root = collection({ 'a.yml': sending('tip', checks) }, 'secrets: [token]\n');
  const { json } = await runCli(['run', root, '--json', '--secret-env', 'token=TOKEN'], { env: { TOKEN: token } });
  expect(json.requests[0].checks).toMatchObject([
    { expected: `^${'\\*'.repeat(token.length)}$`, actual: expect.stringContaining('Start early') },
    { name: `$['${'*'.repeat(token.length)}']`, actual: 'nothing there' },
  ]);
});

test('Ctrl+C makes the request under way an error, and skips the rest', async () => {
  const reached = Promise.withResolvers<void>();
  const silent = closing(
    await startSdkAgent({
      middleware: [(request, _response, next) => (request.method === 'POST' ? reached.resolve() : next())],
    }),
  );
  const root = collection({
    '1.yml': sending('tip'),
    '2.yml': sending('tip', `agent: ${silent.url}\n`),
    '3.yml': sending('tip'),
  });
  const junit = join(scratchFolder(), 'report.xml');
  const { child, finished } = startCli(['run', root, '--json', '--junit', junit]);
  await reached.promise;
  child.kill('SIGINT');
  const { json, status } = await finished;
  expect(verdicts(json)).toEqual(['1.yml passed', '2.yml error', '3.yml skipped']);
  expect(json).toMatchObject({ passed: 1, failed: 1, skipped: 1, stopped: true });
  expect(readFileSync(junit, 'utf8')).toMatch(
    /tests="3" failures="0" errors="1" skipped="1"[^]*name="2".*\n *<error message="The run was stopped/,
  );
  expect(status).toBe(1);
});

test('an environment’s variable replaces the collection’s secret, wherever that comes from', async () => {
  const root = collection(
    { 'a.yml': sending('"say {{token}}"'), 'environments/e.yml': 'token: plain\n' },
    'secrets: [token]\n',
  );
  const { json, stderr } = await runCli(['run', root, '--json', '--env', 'e', '--secret-env', 'token=TOKEN'], {
    env: { TOKEN: 'tok-8f3a91c2d7' },
  });
  expect(json.requests[0].task.artifacts[0].parts[0].text).toBe('say plain');
  expect(stderr).toContain('--secret-env token: it is not used, because the environment e sets its own token.');
});

test('a mistyped option is named, and a report that cannot be written stops the run at once', async () => {
  const root = collection({ 'a.yml': sending('"{{city}} {{apiToken}}"') }, 'secrets: [apiToken]\n');
  const options = '--var ctiy=Graz --var city=Linz --secret-env apiTokn=CI_TOKEN --secret-env apiToken=CI_TOKN';
  const { stdout, stderr } = await runCli(['run', root, ...options.split(' ')], { env: { CI_TOKEN: 'tok-8f3a91' } });
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringContaining('--secret-env apiTokn: no file declares this secret. Did you mean apiToken?'),
    expect.stringContaining('variable CI_TOKN is empty or not set. Did you mean CI_TOKEN?'),
    expect.stringContaining('--var ctiy: nothing in the collection uses {{ctiy}}. Did you mean city?'),
  ]);
  expect(stdout).toContain('{{apiToken}} has no value: the environment variable CI_TOKN');
  for (const report of [root, join(root, 'a.yml/report.xml')]) {
    expect(await runCli(['run', root, '--junit', report])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(`${report} cannot be written`),
    });
  }
});

test('a run removes the traces of its last run, and no other file', async () => {
  const root = collection({ 'a.yml': sending('"{{say}}"'), 'b.yml': sending('"{{say}}"') });
  const out = writeFiles(scratchFolder(), { 'a.a2atrace': 'mine' });
  async function tracesAfter(say: string, report: string) {
    await runCli(['run', root, '--var', `say=${say}`, '--junit', join(out, report)]);
    return readdirSync(out)
      .filter((name) => name.endsWith('.a2atrace'))
      .map((name) => name.replace('.a2atrace', ''))
      .sort();
  }
  expect(await tracesAfter('fail', 'one.xml')).toEqual(['a', 'a (2)', 'b']);
  writeFiles(out, { 'b.a2atrace': 'mine too' });
  expect(await tracesAfter('tip', 'other.xml')).toEqual(['a', 'a (2)', 'b']);
  await tracesAfter('tip', 'one.xml');
  expect(readdirSync(out).sort()).toEqual(['a.a2atrace', 'b.a2atrace', 'one.xml', 'other.xml']);
  expect(readFileSync(join(out, 'a.a2atrace'), 'utf8')).toBe('mine');
});
