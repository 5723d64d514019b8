import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decompressorFor } from '../../electron/transports/decompressor';
import { toText } from '../../shared/bytes';
import { callAgent, closing, testCore } from '../support/core';
import { artifact, artifactTexts, task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { searchFolder } from '../support/search-folder';

const SECRET = 'plover-Mudflat-5521';
const MASKED = '*'.repeat(SECRET.length);
const REPLY = JSON.stringify(task('completed', { artifacts: [artifact(SECRET)] }));
const asItIs = (text: string) => Buffer.from(text);

async function receive(coding: string, body: Buffer) {
  const headers = { 'content-type': 'application/a2a+json', 'content-encoding': coding };
  const { url } = closing(await startScriptedAgent(({ response }) => response.writeHead(200, headers).end(body)));
  const core = testCore();
  const { json, recordingId } = await callAgent(core, {
    agent: url,
    binding: 'rest',
    operation: 'SendMessage',
    headers: [['X-Api-Key', SECRET]],
  });
  const { ref, size } = (await core.recorder.exchanges(recordingId, 0, 1)).items[0]!.responseBody;
  expect(searchFolder(core.home, [SECRET])).toEqual([]);
  return { json, kept: size > 0 ? toText(await core.recorder.read(recordingId, ref, 0, size)) : '' };
}

test.each([
  ['zstd', zstdCompressSync, undefined],
  ['deflate', deflateRawSync, undefined],
  ['gzip', deflateRawSync, 'marked as gzip, but it is raw deflate'],
  ['gzip', asItIs, 'marked as gzip, but it is plain text'],
  ['br', asItIs, 'marked as br, but it is plain text'],
])('a reply marked as %s is kept, masked, whatever it is (%#)', async (coding, pack, cause) => {
  const { json, kept } = await receive(coding, pack(REPLY));
  expect(kept).toBe(REPLY.replace(SECRET, MASKED));
  expect(artifactTexts(json)).toEqual(cause ? [] : [MASKED]);
  expect(json.error?.message).toEqual(cause && expect.stringContaining(cause));
});

test.each(['gzip', 'zstd', 'compress'])(
  'bytes marked as %s that cannot be unpacked are named, and not stored',
  async (coding) => {
    const body = brotliCompressSync(REPLY);
    const { json, kept } = await receive(coding, body);
    expect(json.error.message).toMatch(new RegExp(`begins with the bytes ${body.toString('hex', 0, 4)}.* not kept`));
    expect(kept).toBe('');
  },
);

test('a slow reader gets the whole body, however it is packed and cut', async () => {
  const forms = [
    ['gzip', gzipSync, false],
    ['deflate', deflateSync, false],
    ['deflate', deflateRawSync, false],
    ['br', brotliCompressSync, false],
    ['zstd', zstdCompressSync, false],
    ['deflate', asItIs, true],
    ['gzip', deflateRawSync, true],
  ] as const;
  const property = fc.property(
    fc.json({ maxDepth: 3 }),
    fc.constantFrom(...forms),
    fc.integer({ min: 1, max: 40 }),
    async (json, [coding, pack, mislabelled], step) => {
      const text = `data: ${json}\n\n`;
      const body = pack(text);
      const stream = decompressorFor([['Content-Encoding', coding]])!;
      for (let at = 0; at < body.length; at += step) stream.write(body.subarray(at, at + step));
      const pieces: Buffer[] = [];
      stream.end().on('data', (piece) => (pieces.push(piece), stream.pause(), setImmediate(() => stream.resume())));
      const failed = await new Promise((done) => stream.on('end', () => done(false)).on('error', () => done(true)));
      expect([Buffer.concat(pieces).toString(), failed]).toEqual([text, mislabelled]);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 200 });
});
