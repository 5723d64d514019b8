import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exportTrace, importTrace, traceJobs } from '../../electron/traces/traces';
import { ROOT } from '../../scripts/root';
import { UserError } from '../../shared/user-error';
import { rowsOf, testCore } from '../support/core';
import { fileWith, opened, unzip, VERSION_1, zipped } from '../support/trace-files';

const BROWSER_HAR = join(ROOT, 'test/fixtures/browser.har');
const FUZZ = { numRuns: Number(process.env.FUZZ_RUNS ?? 50), seed: Number(process.env.FUZZ_SEED ?? 7) };

const files = await unzip(VERSION_1);
const manifest = JSON.parse(files['manifest.json']!.toString());
const lines = files['frames.jsonl']!.toString().trim().split('\n');
const frames = lines.map((line) => JSON.parse(line));
const blob = Object.keys(files).find((name) => name.startsWith('blobs/'))!;

const withFrames = (list: unknown[], more = {}) =>
  zipped({ ...files, 'frames.jsonl': list.map((frame) => JSON.stringify(frame)).join('\n'), ...more });
const withManifest = (changes: object) =>
  zipped({ ...files, 'manifest.json': JSON.stringify({ ...manifest, ...changes }) });
const replaced = (zip: Buffer, from: string, to: string) =>
  Buffer.from(zip.toString('latin1').replaceAll(from, to), 'latin1');

/** Rewrites the size that the list of files gives for the last one. */
function claimingSize(zip: Buffer, size: number) {
  zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

function harWith(change: (entries: any[]) => void) {
  const har = JSON.parse(readFileSync(BROWSER_HAR, 'utf8'));
  change(har.log.entries);
  return fileWith(JSON.stringify(har), 'changed.har');
}

describe('a file is refused, and nothing of it kept', () => {
  const zeros = Buffer.alloc(2 ** 24);
  const hash = createHash('sha256').update(zeros).digest('hex');
  const { [blob]: _blob, ...withoutBlob } = files;
  test.each<[string, () => string | Buffer | Promise<Buffer>]>([
    ['is empty', () => ''],
    ['is neither a trace', () => '%PDF-1.7'],
    ['is truncated', () => readFileSync(VERSION_1).subarray(0, -30)],
    ['is truncated', () => readFileSync(BROWSER_HAR).subarray(0, 1400)],
    ['without a manifest.json. Unpack it, and open bug.a2atrace', () => zipped({ 'bug.a2atrace': 'PK' })],
    ['belongs to some other format', () => zipped({ 'manifest.json': '{"name":"an extension"}' })],
    ['trace format 2, and this A2A Lens reads up to 1', () => withManifest({ formatVersion: 2, recordings: 'new' })],
    [
      '“../up.txt” leaves the archive',
      async () => replaced(await zipped({ ...files, 'xx/up.txt': '' }), 'xx/up', '../up'),
    ],
    [
      '“/x/up.txt” leaves the archive',
      async () => replaced(await zipped({ ...files, 'xx/up.txt': '' }), 'xx/up', '/x/up'),
    ],
    ['recording 0 has no card to share', () => withManifest({ recordings: [{ ...manifest.recordings[0], card: 0 }] })],
    ['the recording is not in manifest.json', () => withFrames([...frames, { ...frames[0], recording: 1 }])],
    ['the recordings are not in order', () => withFrames([{ ...frames[0], recording: 2 }])],
    ['without a single frame', () => withManifest({ recordings: Array(2).fill(manifest.recordings[0]) })],
    ['not named by a hash', () => withFrames([{ ...frames[0], blob: '../manifest.json' }])],
    ['zip bomb', async () => claimingSize(await zipped({ ...files, padding: zeros }), 4e9)],
    [
      'zip bomb',
      () =>
        withFrames(
          Array.from({ length: 20 }, (_, exchange) => ({ ...frames[0], source: 'download', exchange, blob: hash })),
          { [`blobs/${hash}`]: zeros },
        ),
    ],
    ['unpacking failed', async () => claimingSize(await zipped({ 'manifest.json': zeros }), 100)],
    ['a line of frames.jsonl goes past the limit of 16 MB', () => zipped({ ...files, 'frames.jsonl': zeros })],
    ['the checksum does not match', async () => replaced(await zipped(files, false), '06:12', '06:13')],
    ['the blob has been changed', () => zipped({ ...files, [blob]: 'other' })],
    ['it has no blobs/', () => zipped(withoutBlob)],
    ['line 1 of frames.jsonl, the frame belongs to no earlier request', () => withFrames(frames.slice(1))],
    ['should begin exchange 0', () => withFrames([{ ...frames[0], exchange: 3 }])],
    ['line 2 of frames.jsonl, headers is not valid', () => withFrames([frames[0], { ...frames[1], headers: 1 }])],
    ['without a single frame', () => withFrames([])],
    ['is not a HAR file', () => '{"name":"a card"}'],
    ['no A2A call among its 4 requests', () => readFileSync(harWith((entries) => entries.pop()))],
  ])('when it says “%s”', async (words, content) => {
    const core = testCore();
    const refusal = { code: 'usage', message: expect.stringContaining(words) };
    await expect(importTrace(core, fileWith(await content()))).rejects.toMatchObject(refusal);
    expect((await core.recorder.list({ offset: 0, limit: 1 })).total).toBe(0);
  });
});

test('a trace opens the same after it was unpacked, saved on Windows and zipped in a folder', async () => {
  const saved = { ...files, 'frames.jsonl': `\uFEFF${lines.join('\r\n')}\r\n\r\n` };
  const inFolder = Object.fromEntries(Object.entries(saved).map(([name, content]) => [`bug report/${name}`, content]));
  const again = fileWith(await zipped({ ...inFolder, '__MACOSX/bug report/._manifest.json': '\0' }), 'bug.zip');
  expect((await opened(testCore(), again)).json).toEqual((await opened(testCore(), VERSION_1)).json);
});

describe('a browser’s HAR', () => {
  test('gives its A2A calls with their card, and none of its secrets', async () => {
    const core = testCore();
    const { id, json, leftOut, recordingIds } = await opened(core, BROWSER_HAR);
    expect({ leftOut, recordings: recordingIds.length }).toEqual({ leftOut: 3, recordings: 1 });
    expect(await core.recorder.info(id)).toMatchObject({
      agent: 'https://tides.harbour.test',
      agentName: 'Tide Clock',
    });
    expect(json.task.artifacts[0].parts).toEqual([{ text: 'À 06:12, for *************' }]);
    expect(json.findings.map(({ rule }: any) => rule)).toEqual(['artifact/append-unknown']);
    expect(JSON.stringify(await core.recorder.exchanges(id, 0, 10))).not.toMatch(/7Hq2|3Rv6|9Kb4|:authority/);
  });

  test('reads a body in base64, or from Chrome’s list of events', async () => {
    const core = testCore();
    const inBase64 = harWith(([, , , , { response }]) => {
      response.content = { text: Buffer.from(response.content.text).toString('base64'), encoding: 'base64' };
    });
    const asEvents = harWith(([, , , , entry]) => {
      const events = entry.response.content.text.match(/(?<=data: ).*/g);
      entry['_eventSourceMessages'] = events.map((data: string) => ({ time: 0, data }));
      delete entry.response.content.text;
    });
    const { json } = await opened(core, BROWSER_HAR);
    for (const path of [inBase64, asEvents]) expect((await opened(core, path)).json).toEqual(json);
  });

  test.each([
    ['Chromium', 'Ã€ 06:12 â€™'],
    ['mitmproxy', 'Ã\x80 06:12 â\x80\x99'],
    ['a tool that reads UTF-8', 'À 06:12 ’'],
  ])('reads the accents of a stream as %s saves them', async (_tool, saved) => {
    const path = harWith(([, , , , { response }]) => {
      response.content = { mimeType: 'text/event-stream', text: response.content.text.replace('À 06:12', saved) };
    });
    expect((await opened(testCore(), path)).json.task.artifacts[0].parts[0].text).toMatch(/^À 06:12 ’,/);
  });

  test.each([
    [{ receive: 4990 }, []],
    [undefined, []],
    [{ receive: 2 }, ['stream/buffered']],
  ])('calls a stream buffered only if its timings show it: %j', async (timings, rules) => {
    const path = harWith(([, , , , entry]) => {
      const at = (state: string, second: number) => {
        const status = { state: `TASK_STATE_${state}`, timestamp: `2026-01-01T00:00:0${second}.000Z` };
        const ids = { contextId: 'c', status };
        const result = second ? { statusUpdate: { taskId: 't', ...ids } } : { task: { id: 't', ...ids } };
        return `data: ${JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(entry.request.postData.text).id, result })}\n\n`;
      };
      Object.assign(entry, { time: 5000, timings });
      entry.response.content.text = at('WORKING', 0) + at('COMPLETED', 5);
    });
    expect((await opened(testCore(), path)).json.findings.map(({ rule }: any) => rule)).toEqual(rules);
  });

  test('is refused if it was saved without request bodies', async () => {
    const path = harWith((entries) => (entries[4].request.postData.text = null));
    await expect(opened(testCore(), path)).rejects.toThrow('does not hold the bodies of its requests');
  });

  test.each([undefined, ''])('does not blame the agent for a body that was saved as %j', async (text) => {
    const core = testCore();
    const { id, json } = await opened(
      core,
      harWith((entries) => (entries[4].response.content.text = text)),
    );
    expect(json).toMatchObject({ error: { name: 'BodyNotSavedError' }, findings: [] });
    expect((await core.recorder.overview(id)).problem?.kind).toBe('cut');
  });

  test.each([
    ['214', false],
    ['0', true],
  ])('blames the client for an empty request only if it was sent so: Content-Length %s', async (value, blamed) => {
    const path = harWith((entries) => {
      const headers = [
        { name: 'A2A-Version', value: '1.0' },
        { name: 'Content-Length', value },
      ];
      const request = { method: 'POST', url: 'https://tides.harbour.test/rest/message:send', headers };
      entries.push({ ...entries[4], request, response: { status: 0, headers: [] } });
    });
    const core = testCore();
    const { recordingIds } = await opened(core, path);
    const findings = (await Promise.all(recordingIds.map((id) => core.recorder.findings(id)))).flat();
    expect(findings.some(({ rule }) => rule === 'data/required-field')).toBe(blamed);
  });

  test('keeps a call whose body is broken', async () => {
    const core = testCore();
    const { id } = await opened(
      core,
      harWith((entries) => (entries[4].request.postData.text = '{"jsonrpc":')),
    );
    expect((await core.recorder.exchanges(id, 0, 10)).items).toMatchObject([{ requestBody: { size: 11 } }]);
  });

  test('tells an A2A task from another API’s by the reply', async () => {
    const core = testCore();
    const reply = '{"id":"7","contextId":"c-2","status":{"state":"TASK_STATE_FAILED"}}';
    const { recordingIds } = await opened(
      core,
      harWith((entries) => (entries[2].response.content.text = reply)),
    );
    const states = await Promise.all(recordingIds.map(async (id) => (await core.recorder.overview(id)).task?.state));
    expect(states).toEqual(['failed', 'completed']);
  });
});

describe('whatever is done to a file, it is refused or it opens, exports and compares', () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom<unknown>(
      undefined,
      -1,
      0,
      1,
      1e300,
      '',
      'request',
      'message',
      'close',
      'trailers',
      'follow',
      'push',
      'grpc',
      'poll',
    ),
  );
  const edits = fc.array(fc.tuple(fc.nat(), odd), { minLength: 1, maxLength: 3 });

  function edited<Value>(original: Value, changes: [number, unknown][]): Value {
    const copy = structuredClone(original);
    const places = (owner: any): [any, string][] =>
      typeof owner === 'object' && owner
        ? Object.keys(owner).flatMap((key) => [[owner, key], ...places(owner[key])])
        : [];
    const all = places(copy);
    for (const [at, value] of changes) Reflect.set(...all[at % all.length]!, value);
    return copy;
  }

  async function expectToCope<Input>(
    inputs: fc.Arbitrary<Input>,
    make: (input: Input) => string | Buffer | Promise<Buffer>,
  ) {
    const core = testCore();
    const notices: string[] = [];
    core.on('notice', ({ message }) => notices.push(message));
    const path = fileWith('');
    const outcomes = new Set<string>();
    await fc.assert(
      fc.property(inputs, async (input) => {
        writeFileSync(path, await make(input));
        const imported = await importTrace(core, path).catch((error) => {
          if (!(error instanceof UserError) || error.code !== 'usage') throw error;
        });
        outcomes.add(imported ? 'opened' : 'refused');
        for (const id of imported?.recordingIds ?? []) {
          await rowsOf(core, id);
          expect((await traceJobs(core).compare(id, id)).same).toBe(true);
          for (const format of ['md', 'html', 'har'] as const) {
            await exportTrace(core, {
              recordingIds: [id],
              path,
              format,
              scope: 'task',
              withoutFiles: format === 'har',
            });
          }
        }
        expect(notices).toEqual([]);
      }),
      FUZZ,
    );
    expect(outcomes.size).toBe(2);
  }

  test('to the bytes of a trace', () =>
    expectToCope(fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 2 }), (changes) => {
      const bytes = readFileSync(VERSION_1);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      return bytes;
    }));

  test('to its frames', () => expectToCope(edits, (changes) => withFrames(edited(frames, changes))));

  test('to their order', () =>
    expectToCope(fc.shuffledSubarray(frames.slice(1), { minLength: 1 }), (rest) => withFrames([frames[0], ...rest])));

  test('to its manifest and card', () =>
    expectToCope(edits, (changes) => {
      const [recording] = manifest.recordings;
      const changed = edited({ ...manifest, card: JSON.parse(recording.card) }, changes);
      if (changed.recordings?.[0]?.card === recording.card) changed.recordings[0].card = JSON.stringify(changed.card);
      return withManifest(changed);
    }));

  test('to a HAR file, ours or a browser’s', async () => {
    const core = testCore();
    const path = fileWith('');
    await exportTrace(core, { recordingIds: [(await opened(core, VERSION_1)).id], path, format: 'har' });
    const samples = [path, BROWSER_HAR].map((sample) => JSON.parse(readFileSync(sample, 'utf8')));
    await expectToCope(fc.tuple(fc.nat(1), edits), ([sample, changes]) =>
      JSON.stringify(edited(samples[sample], changes)),
    );
  });
});
