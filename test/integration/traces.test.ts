import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { har as validateHar } from 'har-validator';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import type { Core } from '../../electron/engine/core';
import { exportTrace, importTrace, traceJobs } from '../../electron/traces/traces';
import { DECOMPRESSION_LIMIT } from '../../shared/limits';
import { BINDINGS, VERSIONS } from '../../shared/protocol/wire';
import { callAgent, requestOf, rowsOf, scratchFolder, testCore, untilOverview } from '../support/core';
import { appended, chunk, status, task } from '../support/payloads';
import { Script } from '../support/script';
import { opened, stored, unzip, VERSION_1 } from '../support/trace-files';

let demo: Awaited<ReturnType<typeof startDemoAgent>>;
beforeAll(async () => void (demo = await startDemoAgent({})));
afterAll(() => demo.close());

const INTERFACES = BINDINGS.flatMap((binding) => VERSIONS.map((version) => ({ binding, version })));

async function exported(core: Core, id: string, options: Partial<Parameters<typeof exportTrace>[1]> = {}) {
  const path = join(scratchFolder(), 'exported');
  return { path, ...(await exportTrace(core, { recordingIds: [id], path, ...options })) };
}

async function timeline(core: Core, id: string) {
  return (await rowsOf(core, id)).map(({ kind, source, title, count, finding }) => ({
    kind,
    source,
    title,
    count,
    finding,
  }));
}

describe('export then open', () => {
  test.each(INTERFACES)('gives equal tasks, rows and findings on $binding $version', async (endpoint) => {
    const [core, reader] = [testCore(), testCore()];
    const calls = await Promise.all(
      [
        { text: 'misbehave' },
        { text: 'files' },
        { text: 'hello', operation: 'SendMessage', follow: 'push' } as const,
        { operation: 'GetTask', params: { id: 'no-such-task' } } as const,
      ].map((asked) => callAgent(core, { agent: demo.url, ...endpoint, ...asked })),
    );
    expect(calls[0]!.rules).toContain('stream/event-after-terminal');
    for (const { recordingId } of calls) {
      for (const format of ['a2atrace', 'har'] as const) {
        const json = JSON.parse(await core.recorder.outcomeJson(recordingId));
        const { path } = await exported(core, recordingId, { format });
        if (format === 'har') await validateHar(JSON.parse(readFileSync(path, 'utf8')));
        const copy = await opened(reader, path);
        expect(copy.json).toEqual(json);
        expect(await timeline(reader, copy.id)).toEqual(await timeline(core, recordingId));
        expect((await reader.recorder.info(copy.id)).card).toBe((await core.recorder.info(recordingId)).card);
      }
    }
  });

  test('a trace of format version 1 opens', async () => {
    const { json, createdBy } = await opened(testCore(), VERSION_1);
    expect(createdBy).toBe('A2A Lens 0.1.0');
    expect(json.task.status.state).toBe('TASK_STATE_COMPLETED');
    expect(json.task.artifacts[0].parts).toEqual([
      { text: '<b>Tide</b> table: ' },
      { text: '06:12' },
      { text: ' and 18:40' },
    ]);
    expect(json.task.artifacts[1].parts[0].raw).toBe(Buffer.alloc(60_000, 'tide').toString('base64'));
    expect(json.findings).toContainEqual(expect.objectContaining({ rule: 'artifact/chunk-after-last' }));
  });

  test('a file that is opened twice is in history once', async () => {
    const core = testCore();
    expect((await opened(core, VERSION_1)).id).toBe((await opened(core, VERSION_1)).id);
    expect((await core.recorder.list({ offset: 0, limit: 10 })).items).toMatchObject([
      { kind: 'trace', status: 'done' },
    ]);
  });

  test('a call that is still open is written as far as it has come', async () => {
    const core = testCore();
    const { recordingId } = await core.calls.start(requestOf({ agent: demo.url, text: 'slow' }));
    await untilOverview(core, recordingId, (overview) => overview.task?.state === 'working');
    const { json } = await opened(core, (await exported(core, recordingId)).path);
    expect(json).toMatchObject({
      task: { status: { state: 'TASK_STATE_WORKING' } },
      error: { name: 'RecordingCutError' },
    });
  });

  test('several recordings stay apart', async () => {
    const core = testCore();
    const recordingIds = [];
    for (const text of ['hello', 'fail'])
      recordingIds.push((await callAgent(core, { agent: demo.url, text })).recordingId);
    for (const format of ['a2atrace', 'har'] as const) {
      const copies = await importTrace(core, (await exported(core, '', { recordingIds, format })).path);
      const overviews = await Promise.all(copies.recordingIds.map((id) => core.recorder.overview(id)));
      expect(overviews.map((overview) => overview.task?.state)).toEqual(['completed', 'failed']);
    }
  });
});

test('a request, a task or a conversation is gathered from its recordings', async () => {
  const core = testCore();
  const asked = await callAgent(core, { agent: demo.url, text: 'ask' });
  const { id: taskId, contextId } = asked.json.task;
  const say = (text: string, ids: object) => ({ agent: demo.url, params: { message: { ...ids, parts: [{ text }] } } });
  const { recordingId } = await callAgent(core, {
    ...say('hello', { contextId }),
    operation: 'SendMessage',
    follow: 'push',
  });
  await callAgent(core, { ...say('Friday', { contextId, taskId }), recordingId });
  await callAgent(core, { agent: demo.url, text: 'another conversation' });

  async function included(options: Parameters<typeof exported>[2]) {
    const { id } = await opened(core, (await exported(core, recordingId, options)).path);
    const rows = await rowsOf(core, id);
    const requests = rows.filter(({ kind }) => kind === 'request').map(({ title }) => title);
    return [...requests, ...(rows.some(({ source }) => source === 'push') ? ['and pushes'] : [])];
  }
  expect(await included({ scope: 'request' })).toEqual(['Friday']);
  expect(await included({ scope: 'request', exchange: 0 })).toEqual(['hello', 'and pushes']);
  expect(await included({ scope: 'task' })).toEqual(['ask', 'Friday']);
  expect(await included({ scope: 'conversation' })).toEqual(['ask', 'hello', 'Friday', 'and pushes']);
});

test.each(INTERFACES)('file contents can be left out on $binding $version', async (endpoint) => {
  const core = testCore();
  const raw = randomBytes(90_000).toString('base64');
  const data = { raw: 'stays', nested: [{ bytes: 'stays too' }] };
  const parts = [{ text: 'a "raw": "text"' }, { raw, mediaType: 'application/pdf' }, { data }];
  const { recordingId, json } = await callAgent(core, { agent: demo.url, ...endpoint, params: { message: { parts } } });
  expect(json.task.artifacts[0].parts[1].raw).toBe(raw);
  const { path, removed } = await exported(core, recordingId, { withoutFiles: true });
  expect(removed.at(-1)!.bytes).toBe(removed.at(-1)!.count * 90_000);
  expect(readFileSync(path).length).toBeLessThan(10_000);
  const copy = (await opened(core, path)).json;
  expect(copy.task.artifacts[0].parts).toMatchObject([parts[0], { raw: '', mediaType: 'application/pdf' }, { data }]);
  expect(copy.findings).toEqual(json.findings);
});

test('a large body is a blob named by its hash, and is stored once', async () => {
  const core = testCore();
  const script = new Script();
  const large = chunk(randomBytes(100_000).toString('hex'));
  const files = await unzip((await exported(core, await stored(core, script.stream(large, large).frames))).path);
  const blobs = files['frames.jsonl']!.toString().match(/(?<="blob":")\w{64}/g)!;
  expect(blobs).toEqual([blobs[0], blobs[0]]);
  expect(Object.keys(files).sort()).toEqual([`blobs/${blobs[0]}`, 'frames.jsonl', 'manifest.json']);
});

test('many recordings share one file of frames, and each card is written once', async () => {
  const core = testCore();
  const cards = Array.from({ length: 300 }, (_, index) => (index % 3 ? `{"name":"Agent ${index % 3}"}` : undefined));
  const recordingIds = [];
  for (const [index, card] of cards.entries()) {
    recordingIds.push(await stored(core, new Script().stream(chunk(`reply ${index}`)).frames, { card }));
  }
  const { path } = await exported(core, '', { recordingIds });
  const files = await unzip(path);
  expect(Object.keys(files)).toEqual(['frames.jsonl', 'manifest.json']);
  expect(String(files['manifest.json']).match(/Agent \d/g)).toEqual(['Agent 1', 'Agent 2']);
  for (const [index, id] of (await opened(core, path)).recordingIds.entries()) {
    expect((await core.recorder.info(id)).card).toBe(cards[index]);
    expect(await core.recorder.outcomeJson(id)).toContain(`"reply ${index}"`);
  }
});

test('a trace of traffic that compresses like a zip bomb still opens', async () => {
  const core = testCore();
  const script = new Script();
  script.add('request', 0, { source: 'download', method: 'GET', url: 'http://127.0.0.1:1/zeros', headers: [] });
  const zeros = new Uint8Array(DECOMPRESSION_LIMIT.bytes / 2 + 1);
  for (const bytes of [zeros, zeros]) script.add('chunk', 0, undefined, bytes);
  script.add('close', 0, { by: 'peer' });
  const { id } = await opened(core, (await exported(core, await stored(core, script.frames))).path);
  expect((await core.recorder.overview(id)).summary.bytes).toBe(2 * zeros.length);
}, 120_000);

test('a long export or import lets other calls run, and leaves nothing when it is cancelled', async () => {
  const core = testCore();
  const { recordingId } = await callAgent(core, { agent: demo.url, text: 'chunks 30000' });
  const { path } = await exported(core, recordingId);
  const reader = testCore();
  const cancelling = new AbortController();
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const importing = importTrace(reader, path, { signal: cancelling.signal, onProgress: () => cancelling.abort() });
  while (!existsSync(join(reader.home, 'blobs'))) await setImmediate();
  vi.advanceTimersToNextTimer();
  await expect(importing).rejects.toMatchObject({ code: 'cancelled' });
  expect(await reader.recorder.diskUse()).toMatchObject({ recordings: 0 });
  expect(readdirSync(join(reader.home, 'blobs'))).toEqual([]);

  writeFileSync(path, 'kept');
  const exporting = exportTrace(core, { recordingIds: [recordingId], path, signal: AbortSignal.abort() });
  await expect(exporting).rejects.toMatchObject({ code: 'cancelled' });
  expect(readdirSync(dirname(path))).toEqual(['exported']);
  expect(readFileSync(path, 'utf8')).toBe('kept');
});

describe('a comparison', () => {
  const changes = async (before: Script, after: Script) => {
    const core = testCore();
    const { rows, findings } = await traceJobs(core).compare(
      await stored(core, before.frames),
      await stored(core, after.frames),
    );
    const differences = rows.filter(({ change }) => change !== 'same' && change !== 'skipped');
    return [
      ...differences.map((row) => `${row.change} ${(row.after ?? row.before)!.label}`),
      ...findings.added.map(({ rule }) => rule),
    ];
  };
  const stream = (...events: object[]) => new Script().stream(task('working'), ...events, status('completed'));

  test('finds two runs the same, whatever their ids, times and bindings', async () => {
    const core = testCore();
    for (const asked of [{ text: 'files' }, { text: 'hello', operation: 'SendMessage', follow: 'push' } as const]) {
      const runs = await Promise.all(
        BINDINGS.map((binding) => callAgent(core, { agent: demo.url, binding, ...asked })),
      );
      for (const { recordingId } of runs.slice(1)) {
        const { rows } = await traceJobs(core).compare(runs[0]!.recordingId, recordingId);
        expect(rows.length).toBeGreaterThan(2);
        expect(rows.filter(({ change }) => change !== 'same')).toEqual([]);
      }
    }
  });

  test('ignores where text and files were cut', async () => {
    const file = (text: string) => [{ raw: btoa(text) }];
    const whole = stream(
      chunk('one two three'),
      chunk(file('abcde'), {}, 'file'),
      status('working', 'so'),
      status('working', ' far'),
    );
    const cut = stream(
      chunk('on'),
      chunk(file('a'), {}, 'file'),
      appended('e two t'),
      appended(file('bcde'), { lastChunk: true }, 'file'),
      appended('hree', { lastChunk: true }),
      status('working', 's'),
      status('working', 'o f'),
      status('working', 'ar'),
    );
    expect(await changes(whole, cut)).toEqual([]);
  });

  test('names what was changed, added and removed, and stays aligned after it', async () => {
    const data = (id: number) => chunk([{ data: { id } }], {}, 'data');
    const note = (metadata: object) => ({
      statusUpdate: { ...status('working', 'Reading the tide table.').statusUpdate, metadata },
    });
    expect(await changes(stream(chunk('a'), data(1)), stream(chunk('a'), data(2)))).toEqual(['changed artifact']);
    expect(await changes(stream(chunk('a')), stream(note({}), chunk('a')))).toEqual(['added status']);
    expect(await changes(stream(chunk('a'), data(1)), stream(data(1)))).toEqual(['removed artifact']);
    expect(await changes(stream(note({ runId: 'a', model: 'x' })), stream(note({ runId: 'b', model: 'x' })))).toEqual(
      [],
    );
    expect(await changes(stream(note({ model: 'x' })), stream(note({ model: 'y' })))).toEqual(['changed status']);
    expect(await changes(stream(), new Script().stream(task('working'), status('failed')))).toContain('changed status');
    expect(await changes(stream(chunk('a')), stream(appended('a')))).toEqual(['artifact/append-unknown']);
  });

  test('copes with thousands of events that all differ', async () => {
    const many = (word: string) =>
      stream(...Array.from({ length: 2000 }, (_, i) => chunk(`${word} ${i}`, {}, `a${i}`)));
    expect(await changes(many('ebb'), many('flow'))).toEqual(Array(2000).fill('changed artifact'));
  });
});
