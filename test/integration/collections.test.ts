import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { handlers } from '../../electron/collections/collections-handlers';
import { startDemoAgent, type DemoAgent } from '../../electron/demo/demo-agent';
import { ROOT } from '../../scripts/root';
import type { RequestResult } from '../../shared/collections/run-results';
import { sending, writeFiles } from '../support/collection-files';
import { callAgent, closing, requestOf, scratchFolder, testCore } from '../support/core';
import { startSdkAgent } from '../support/sdk-agent';

vi.mock('node:worker_threads', async (original) =>
  (await import('../support/built-workers')).withBuiltWorkers(await original()),
);

let demo: DemoAgent;
beforeAll(async () => void (demo = await startDemoAgent()));
afterAll(() => demo.close());

async function opened(files: Record<string, string> | string) {
  const core = testCore({ workspace: true });
  const api = handlers(core);
  const folder = scratchFolder();
  if (typeof files === 'string') cpSync(files, folder, { recursive: true });
  else writeFiles(folder, { 'collection.yml': `format: 1\nagent: ${demo.url}\n`, ...files });
  const root = await api.open({ folder });
  const view = async (at = root) => (await api.list()).find((one) => one.root === at)!;
  return {
    core,
    api,
    root,
    view,
    text: (path: string, at = root) => readFileSync(join(at, path), 'utf8'),
    paths: async (at = root) => (await view(at)).items.map(({ path }) => path),
    async run(at = root) {
      const results: RequestResult[] = [];
      const stop = core.on('runProgressed', ({ result }) => result && results.push(result));
      await api.run({ root: at, path: '', runId: 'run', matrix: false });
      stop();
      return results.map(({ verdict, reason }) => reason?.message ?? verdict);
    },
  };
}

test('a collection of format 1 opens, and a request inherits from it', async () => {
  const { api, root, paths } = await opened(join(ROOT, 'test/fixtures/collections/format-1'));
  expect(await paths()).toEqual(['orders', 'orders/place.yml', 'all.yml']);
  const where = { root, path: 'orders/place.yml', environment: 'local' };
  await api.setSecret({ ...where, name: 'token', value: 'tok-51c0ffee42' });
  const resolved = await api.resolve({ ...where, call: (await api.read(where)).call });
  expect(resolved).toMatchObject({ agent: 'http://localhost:9', binding: 'rest', version: '1.0', timeoutSeconds: 5 });
  expect(resolved).toMatchObject({ headers: [['x-team', 'counter']], auth: { token: 'tok-51c0ffee42' } });
  expect(resolved.params.replace(/\n */g, '')).toContain(
    `"From bin 00731"},{"data": {"serial": 9007199254740993,"price": 12.50}},{"raw": "${btoa('two hinges\n')}"`,
  );
  expect(JSON.stringify(await api.variables(where))).not.toContain('tok-51');
});

test('an environment can name another agent', async () => {
  const { api, root } = await opened({ 'r.yml': sending('x'), 'environments/e.yml': 'agent: localhost:9\n' });
  expect((await api.read({ root, path: 'r.yml', environment: 'e' })).agent).toBe('http://localhost:9');
  expect((await api.read({ root, path: 'r.yml' })).agent).toBe(demo.url);
});

test('saving changes only what was edited, and never overwrites a change from outside', async () => {
  const own = `# Mine\nowner: ada  # unknown\n${sending('one', '      - file: a.txt\nexpect:\n  textContains: [one]\n  state: COMPLETED\n')}`;
  const { api, root, text } = await opened({ 'r.yml': own, 'a.txt': 'attached' });
  const where = { root, path: 'r.yml' };
  const read = await api.read(where);
  await api.save({ ...where, ...read });
  expect(text('r.yml')).toBe(own);
  const edited = { ...where, ...read, call: { ...read.call, params: read.call.params.replace('"one"', '"two"') } };
  await api.save(edited);
  expect(text('r.yml')).toBe(own.replace('text: one', 'text: two'));
  await expect(api.save(edited)).rejects.toMatchObject({ code: 'clash' });
  expect(readdirSync(root).sort()).toEqual(['a.txt', 'collection.yml', 'r.yml']);
});

test('a typed credential becomes a secret, which goes to no other host unasked', async () => {
  const { api, root, text, run } = await opened({});
  const call = requestOf({ agent: demo.url, operation: 'GetExtendedAgentCard', params: {} });
  const adding = (token: string) =>
    api.add({
      root,
      path: '',
      name: 'Card',
      checks: '{}',
      call: { ...call, headers: [['Authorization', `Bearer ${token}`]] },
    });
  expect(await adding('tok-0a1b2c3d4e')).toEqual({ path: 'Card.yml', secrets: ['token'], unset: [] });
  expect(await adding('tok-9z8y7x6w5v')).toEqual({ path: 'Card 2.yml', secrets: ['token2'], unset: [] });
  expect(text('Card.yml')).toBe(
    'name: Card\nseq: 1\noperation: GetExtendedAgentCard\nheaders:\n  Authorization: Bearer {{token}}\n',
  );
  expect(await run()).toEqual(['passed', 'passed']);
  await api.saveSource({ root, path: 'environments/e.yml', base: '', text: 'apiKey: tok-1122334455 # mine\n' });
  expect(text('environments/e.yml')).toMatch(/# mine\nsecrets:/);
  expect(
    readdirSync(root, { recursive: true }).filter(
      (path) => `${path}`.endsWith('yml') && text(`${path}`).includes('tok-'),
    ),
  ).toEqual([]);

  // Resolving makes no request, so these hosts are never dialled.
  const where = { root, path: 'Card.yml' };
  const saved = (await api.read(where)).call;
  const elsewhere = { ...saved, url: 'https://elsewhere.invalid' };
  await expect(api.resolve({ ...where, call: elsewhere })).rejects.toMatchObject({ code: 'collection-consent' });
  writeFiles(root, { 'collection.yml': text('collection.yml').replace(demo.url, 'https://pulled.invalid') });
  await expect(api.resolve({ ...where, call: saved })).rejects.toThrow(/\{\{token\}\} to https:\/\/pulled.invalid/);
  await api.allowOrigin({ root, origin: 'https://pulled.invalid' });
  expect((await api.resolve({ ...where, call: saved })).agent).toBe('https://pulled.invalid');
});

test('a mask or an empty token is saved as a secret without a value', async () => {
  const { api, root, text, run } = await opened({});
  const call = requestOf({ agent: demo.url, operation: 'GetExtendedAgentCard', params: {} });
  const auth = { type: 'bearer' as const, token: '****' };
  const masked = { ...call, auth, headers: [['X-Api-Key', '****']] as [string, string][] };
  expect((await api.add({ root, path: '', name: 'r', checks: '{}', call: masked })).unset).toEqual([
    'X-Api-Key',
    'token',
  ]);
  expect(await run()).toEqual(['The secret {{X-Api-Key}} has no value. The secret {{token}} has no value.']);
  for (const [path, typed, name] of [
    ['f/folder.yml', 'auth: { type: bearer, token: "" }\ntimeout: 5s\n', 'token2'],
    ['environments/e.yml', 'password: "********"\n', 'passwordSecret'],
  ] as const) {
    expect((await api.saveSource({ root, path, base: '', text: typed })).unset).toEqual([name]);
    expect(text(path)).toContain(`{{${name}}}`);
  }
  expect((await api.variables({ root, path: '', environment: 'e' })).filter((one) => one.secret && one.set)).toEqual(
    [],
  );
});

test('broken YAML is saved, unless a credential would stay in it', async () => {
  const { api, root } = await opened({});
  const saving = (text: string) => api.saveSource({ root, path: 'f/folder.yml', base: '', text });
  await expect(saving('auth:\n  type: [bearer\n  token: tok-77aa88bb99\n')).rejects.toThrow(
    /First fix f\/folder.yml:\d/,
  );
  await saving('auth:\n  type: [bearer\n');
  expect(readFileSync(join(root, 'f/folder.yml'), 'utf8')).toBe('auth:\n  type: [bearer\n');
});

test('an environment’s variable replaces the collection’s secret', async () => {
  const { api, root } = await opened({ 'r.yml': sending('"{{token}}"'), 'environments/e.yml': 'token: plain\n' });
  await api.setSecret({ root, path: '', name: 'token', value: 'tok-51c0ffee42' });
  const where = { root, path: 'r.yml' };
  const { call } = await api.read(where);
  expect((await api.resolve({ ...where, call })).params).toContain('tok-51c0ffee42');
  expect((await api.resolve({ ...where, call, environment: 'e' })).params).toContain('"plain"');
});

test('a header’s bad name is refused with its file', async () => {
  const { run } = await opened({ 'f/folder.yml': 'headers:\n  "X-Tenant:": eu\n', 'f/r.yml': sending('x') });
  expect(await run()).toEqual([expect.stringContaining('f/folder.yml:2: “X-Tenant:” cannot be the name of a header')]);
});

test('an environment variable is read only by the collection that the user chose it for', async () => {
  vi.stubEnv('A2A_LENS_SECRET_TOKEN', 'tok-77aa88bb99');
  onTestFinished(() => void vi.unstubAllEnvs());
  const files = {
    'collection.yml': `name: Same\nagent: ${demo.url}\nsecrets: token\nauth: { type: bearer, token: "{{token}}" }\n`,
    'r.yml': 'operation: GetExtendedAgentCard\n',
  };
  const { api, root, run } = await opened(files);
  const strangers = await api.open({ folder: writeFiles(scratchFolder(), files) });
  await api.setSecret({ root, path: '', name: 'token', variable: 'A2A_LENS_SECRET_TOKEN' });
  expect(await run()).toEqual(['passed']);
  expect(await run(strangers)).toEqual([expect.stringContaining('{{token}} has no value')]);

  writeFiles(root, { 'collection.yml': files['collection.yml'].replace(demo.url, 'https://pulled.invalid') });
  const where = { root, path: 'r.yml' };
  const { call } = await api.read(where);
  await expect(api.resolve({ ...where, call })).rejects.toMatchObject({ code: 'collection-consent' });
});

test('a request names the file of each header and of the auth that it inherits', async () => {
  const { api, root } = await opened({
    'collection.yml': 'auth: none\nheaders: { A: a, B: b, C: c }\n',
    'f/folder.yml': 'headers: { a: x, B: "" }\n',
  });
  expect(await api.inherited({ root, path: 'f/r.yml' })).toEqual({
    auth: { type: 'none', from: 'collection.yml' },
    headers: [
      { name: 'C', from: 'collection.yml' },
      { name: 'a', from: 'f/folder.yml' },
    ],
  });
});

test('a slow pattern holds up nothing else, and Stop ends it', async () => {
  const patterns = Array(200).fill('"^(a+)+$"');
  const { core, api, run } = await opened({
    'slow.yml': sending(`${'a'.repeat(60)}!`, `expect:\n  textMatches: [${patterns}]\n`),
  });
  const ended = new Promise((done) =>
    core.on('recordingChanged', ({ summary }) => summary.status !== 'live' && done(0)),
  );
  const running = run();
  await ended;
  const { recordingId, exchange } = await callAgent(core, { agent: demo.url, text: 'quick' });
  const checks = '{"expect":{"textMatches":"^quick$"}}';
  expect(await api.check({ recordingId, exchange, checks })).toMatchObject([{ passed: true }]);
  await api.stopRun({ runId: 'run' });
  expect(await running).toEqual(['The run was stopped before this request ended.']);
});

test('a request’s own URL does not take the agent’s sign-in along', async () => {
  const { core, api, root } = await opened({ 'r.yml': sending('x', 'url: https://elsewhere.invalid\n') });
  const credentials = [{ type: 'bearer' as const, token: 'tok-5566778899' }];
  core.access.useForThisRun({ address: core.agents.addressOf(demo.url), credentials, tls: {}, allowOrigins: [] });
  const where = { root, path: 'r.yml' };
  await expect(api.resolve({ ...where, call: (await api.read(where)).call })).rejects.toThrow(/your sign-in/);
});

test('inherited credentials go to no other host, and into no export', async () => {
  const { api, root } = await opened({
    'collection.yml': `agent: ${demo.url}\nheaders:\n  X-Api-Key: tok-written-out\n`,
    'environments/e.yml': 'password: tok-written-too\n',
    'near.yml': sending('x'),
    'far/r.yml': sending('x', 'agent: https://elsewhere.invalid\n'),
  });
  const where = { root, path: 'far/r.yml' };
  const { call } = await api.read(where);
  await expect(api.resolve({ ...where, call })).rejects.toThrow(/credentials that the request inherits/);
  expect((await api.resolve({ ...where, call: { ...call, headers: [['x-api-key', '']] } })).agent).toMatch(/elsewhere/);
  await api.remove({ root, path: 'far' });
  for (const format of ['lens', 'postman'] as const) {
    const { text, leftOut } = await api.export({ root, path: '', environment: 'e', format });
    expect(text).not.toContain('tok-');
    expect(leftOut[0]).toMatch(/replaced by \{\{X-Api-Key\}\}/);
  }
});

test('a run in the workspace does not wait on a stream that stays open after a question', async () => {
  const agent = closing(
    await startSdkAgent({
      middleware: [
        (request, response, next) => {
          if (request.method !== 'POST') return next();
          const task = { id: 't', contextId: 'c', status: { state: 'TASK_STATE_INPUT_REQUIRED' } };
          response.writeHead(200, { 'Content-Type': 'text/event-stream' });
          response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', id: 1, result: { task } })}\n\n`);
        },
      ],
    }),
  );
  const { run } = await opened({ 'r.yml': sending('x', `agent: ${agent.url}\ntimeout: 30\n`) });
  expect(await run()).toEqual(['passed']);
});

test('items are renamed, duplicated, moved, deleted and restored, and keep their order', async () => {
  const { api, root, paths, text } = await opened({
    'a.yml': `# A\n${sending('a')}`,
    'b.yml': sending('b'),
    'c.yml': sending('c'),
  });
  await api.move({ root, path: 'c.yml', folder: '', before: 'a.yml' });
  expect(await paths()).toEqual(['c.yml', 'a.yml', 'b.yml']);
  expect(text('b.yml')).toBe(sending('b'));
  await api.rename({ root, path: 'a.yml', name: 'z/v1.2' });
  await api.duplicate({ root, path: 'c.yml' });
  expect(await paths()).toEqual(['c.yml', 'c copy.yml', 'z-v1.2.yml', 'b.yml']);
  const folder = await api.addFolder({ root, path: '', name: 'environments' });
  await api.move({ root, path: 'z-v1.2.yml', folder });
  const before = await paths();
  expect(before).toEqual(['c.yml', 'c copy.yml', 'b.yml', 'environments 2', 'environments 2/z-v1.2.yml']);
  const ticket = await api.remove({ root, path: folder });
  expect(existsSync(join(root, folder))).toBe(false);
  await api.restore({ root, path: folder, ticket });
  expect(await paths()).toEqual(before);
  expect(text(before[4]!)).toContain('# A');
  await expect(api.remove({ root, path: '..' })).rejects.toThrow(/no item/);
});

test('a conversation is saved with its ids chained, and runs again', async () => {
  const { core, api, root, text, run } = await opened({});
  const { recordingId, json } = await callAgent(core, { agent: demo.url, text: 'ask' });
  const { id: taskId, contextId } = json.task;
  const message = (said: string, ids: object) => ({ message: { ...ids, parts: [{ text: said }] } });
  await callAgent(core, {
    agent: demo.url,
    recordingId,
    params: message('{{not a variable}} {{x}}', { taskId, contextId }),
  });
  await callAgent(core, { agent: demo.url, params: message('thanks', { contextId }) });
  await api.addConversation({ root, path: '', name: 'Talk', recordingId });
  expect(text('Talk/ask.yml')).toMatch(/state: input-required\ncapture:\n[^]*taskId: \$\.task\.id/);
  expect(text('Talk/thanks.yml')).toContain('contextId: "{{contextId}}"');
  expect(await run()).toEqual(['passed', 'passed', 'passed']);
});

test('a collection travels as one file, with its comments and attachments and nothing else', async () => {
  const { api, root, paths, text } = await opened(join(ROOT, 'examples/trail-guide'));
  writeFiles(root, { 'notes.txt': 'private-words' });
  const exported = await api.export({ root, path: '', format: 'lens' });
  expect(exported.text).not.toContain('notes.txt');
  const file = (content: string) => join(writeFiles(scratchFolder(), { 'c.json': content }), 'c.json');
  const copy = await api.import({ file: file(`\uFEFF${exported.text}`) });
  expect(await paths(copy.root)).toEqual(await paths());
  for (const path of ['collection.yml', 'attachments/packing.csv', 'environments/weekend.yml']) {
    expect(text(path, copy.root)).toBe(text(path));
  }
  for (const path of ['../escaped.yml', '.git/hooks/x']) {
    await expect(api.import({ file: file(exported.text.replace('environments/weekend.yml', path)) })).rejects.toThrow(
      /outside|hidden/,
    );
  }
  expect(readdirSync(join(copy.root, '..'))).toEqual(['Trail guide']);
  await expect(api.import({ file: file(exported.text.replace('"format": 1', '"format": 2')) })).rejects.toThrow(
    /Update/,
  );
});

test('the A2A requests of a Postman collection are imported, and the rest is listed', async () => {
  const { api, text, paths, run } = await opened({});
  const raw = `{ "jsonrpc": "2.0", "id": {{n}}, "method": "message/send", // a comment
    "params": { "message": { "kind": "message", "role": "user", "messageId": "{{$guid}}", "parts": [{ "kind": "text", "text": "see http://x" }] } } }`;
  const postman = {
    info: { name: 'From Postman' },
    variable: [
      { key: 'rpc', value: demo.addresses.jsonrpc },
      { key: 'rest', value: demo.addresses.rest },
    ],
    auth: { type: 'bearer', bearer: [{ key: 'token', value: 'tok-abcdef0123' }] },
    item: [
      { name: 'Health', request: '{{rpc}}/health' },
      {
        name: 'Calls',
        item: [
          {
            name: 'Say',
            event: [{ listen: 'test', script: { exec: ['pm.test()'] } }],
            request: { method: 'POST', url: { raw: '{{rpc}}' }, body: { mode: 'raw', raw } },
          },
          {
            name: 'Card',
            request: { url: '{{rest}}/extendedAgentCard', header: [{ key: 'A2A-Version', value: '1.0' }] },
          },
        ],
      },
    ],
  };
  const file = join(writeFiles(scratchFolder(), { 'p.json': JSON.stringify(postman) }), 'p.json');
  const { root, leftOut } = await api.import({ file });
  expect(leftOut).toEqual(['Health: GET {{rpc}}/health is not an A2A call.', 'Say: Its test script was left out.']);
  expect(await paths(root)).toEqual(['Calls', 'Calls/Say.yml', 'Calls/Card.yml']);
  expect(text('collection.yml', root)).not.toContain('tok-abc');
  expect(await run(root)).toEqual(['passed', 'passed']);
});
