import { readFileSync } from 'node:fs';
import { fromJson, toBinary } from '@bufbuild/protobuf';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeBase64 } from '../../electron/recorder/open-recording';
import { exportTrace } from '../../electron/traces/traces';
import { Amendments } from '../../shared/masking/amendments';
import { isSearchable } from '../../shared/masking/common-values';
import { createFrameMasker } from '../../shared/masking/frame-masker';
import { SecretSet } from '../../shared/masking/secret-set';
import { SpreadSecrets } from '../../shared/masking/spread-secrets';
import { StreamResponseSchema } from '../../shared/protocol/generated/a2a-1.0_pb';
import type { Frame } from '../../shared/recording/frame';
import { testCore } from '../support/core';
import { agentMessage, appended, artifact, artifactTexts, chunk, status, task } from '../support/payloads';
import { Script } from '../support/script';
import { searchFolder } from '../support/search-folder';
import { fileWith, opened, stored } from '../support/trace-files';

const TOKEN = 'vK3-quarry.Lantern_82xq';
const SEEDED = { seed: Number(process.env.FUZZ_SEED ?? 11), numRuns: Number(process.env.FUZZ_RUNS ?? 20) };

/** Such a secret is also spelled by a piece of it with JSON's quotation marks. */
const ACCIDENTAL = /^"|"$/;
// Nothing else in these recordings is written with the secrets' characters, so any that is left is a leak.
const secret = fc
  .string({ unit: fc.constantFrom(...'BCDFGH2468é€"/'), minLength: 8, maxLength: 40 })
  .filter((value) => isSearchable(value) && !ACCIDENTAL.test(value));
const padding = fc.string({ unit: fc.constantFrom(...'lmn \n'), maxLength: 20 });
const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 5 });

function cut(text: string, lengths: number[]) {
  const pieces: string[] = [];
  for (let at = 0; at < text.length; at += pieces.at(-1)!.length) {
    pieces.push(text.slice(at, at + lengths[pieces.length % lengths.length]!));
  }
  return pieces;
}

const folded = (frames: Frame[]) => {
  const script = new Script();
  for (const { kind, exchange, meta, bytes } of frames) script.add(kind, exchange, meta, new Uint8Array(bytes));
  return script;
};

/** What an export holds of frames that were masked as they came. */
function masked({ frames }: Script, value: string) {
  const secrets = new SecretSet();
  secrets.add([value]);
  const masker = createFrameMasker(secrets);
  const recorded = folded(frames.flatMap((frame) => masker.mask([frame])));
  const amendments = new Amendments();
  new SpreadSecrets(secrets, decodeBase64).read(recorded.views, amendments);
  recorded.frames.forEach((frame, segment) => amendments.apply('script', segment, [frame]));
  expect(recorded.frames.map(({ bytes }) => bytes.length)).toEqual(frames.map(({ bytes }) => bytes.length));
  return folded(recorded.frames);
}

/** The content of every part of every event, history and duplicates included. */
function contentsOf({ fold, views }: Script) {
  const contents: string[] = [];
  for (const event of fold.timeline.events) {
    const json = event.kind === 'request' ? undefined : views.contents.jsonOf(event);
    if (!json) continue;
    JSON.parse(Buffer.from(views.contents.read(json.ref, 0, json.size)).toString(), (key, value) => {
      if (key === 'text') contents.push(value);
      if (key === 'raw') contents.push(Buffer.from(value, 'base64').toString());
      return value;
    });
  }
  return contents.join('');
}

function overGrpc(events: object[]) {
  const script = new Script();
  const reply = script.call('SendStreamingMessage', { binding: 'grpc' });
  for (const event of events) {
    const message = fromJson(StreamResponseSchema, JSON.parse(JSON.stringify(event)));
    script.add('message', 0, undefined, toBinary(StreamResponseSchema, message));
  }
  return reply.close();
}

const pushed = (events: object[]) => events.reduce<Script>((script, event) => script.push(event), new Script());
const streamed = (events: object[]) => new Script().stream(task('working'), ...events);
const replied = (operation: 'SendMessage' | 'GetTask', results: object[]) =>
  results.reduce<Script>((script, result) => script.call(operation).result(result), new Script());
const asFile = (text: string) => appended([{ raw: Buffer.from(text).toString('base64') }]);
const asText = (text: string) => appended(text);
const growing = (pieces: string[]) => pieces.map((_, index) => pieces.slice(0, index + 1));
const snapshot = (parts: string | object[]) =>
  task('working', { artifacts: [artifact(parts)], history: [agentMessage('hello')] });

const SPREADS: Record<string, (pieces: string[]) => Script> = {
  'the text of a stream': (pieces) => streamed(pieces.map(asText)),
  'a stream that is cut into small chunks and escapes its text': (pieces) => {
    const body = Buffer.concat(
      streamed(pieces.map(asText)).frames.map(({ kind, bytes }) => (kind === 'chunk' ? bytes : Buffer.of())),
    );
    const ascii = String(body).replace(/[é€]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
    return cut(ascii, [97])
      .reduce((reply, piece) => reply.raw(piece), new Script().call())
      .close();
  },
  'a gRPC stream': (pieces) => overGrpc(pieces.map(asText)),
  'status messages': (pieces) => streamed(pieces.map((text) => status('working', text))),
  'an artifact that is written in turns with another': (pieces) =>
    streamed(pieces.flatMap((text) => [appended(text), appended('other', {}, 'notes')])),
  'the middle of a long stream': (pieces) =>
    streamed([...Array(70).fill('la '), ...pieces, ...Array(70).fill('la ')].map(asText)),
  'push deliveries': (pieces) => pushed(pieces.map(asText)),
  'deliveries with an artifact each': (pieces) => pushed(pieces.map((text, index) => chunk(text, {}, `a${index}`))),
  'deliveries that come twice': (pieces) =>
    pushed(pieces.flatMap((text, index) => Array(2).fill(appended(text, { metadata: { index } })))),
  replies: (pieces) =>
    replied(
      'SendMessage',
      pieces.map((text) => ({ message: agentMessage(text) })),
    ),
  'tasks with a history': (pieces) => replied('SendMessage', pieces.map(snapshot)),
  'polls of a growing text': (pieces) =>
    replied(
      'GetTask',
      growing(pieces).map((all) => snapshot(all.join('')).task),
    ),
  'polls of a growing list of parts': (pieces) =>
    replied(
      'GetTask',
      growing(pieces).map((all) => snapshot(all.map((text) => ({ text }))).task),
    ),
  'ever longer replacements': (pieces) => streamed(growing(pieces).map((all) => chunk(all.join('')))),
  'the chunks of a file': (pieces) => streamed(pieces.map(asFile)),
  'the chunks of a file over gRPC': (pieces) => overGrpc(pieces.map(asFile)),
  'the parts of a file in one delivery': (pieces) =>
    pushed([chunk(pieces.map((text) => ({ raw: Buffer.from(text).toString('base64') })))]),
};

test.each(Object.keys(SPREADS))('nothing is left of a secret that is spread over %s', async (name) => {
  await fc.assert(
    fc.property(secret, padding, padding, sizes, (value, before, after, lengths) => {
      const pieces = cut(`${before}:${value}:${after}`, lengths);
      fc.pre(!pieces.some((piece) => piece.includes(value)));
      const script = SPREADS[name]!(pieces);
      const [plain, hidden] = [contentsOf(script), contentsOf(masked(script, value))];
      expect(hidden).toContain('*');
      expect(hidden.replaceAll('*', '')).toBe(plain.replace(/[^a-z \n:]/g, ''));
    }),
    SEEDED,
  );
});

test('nothing is left of a secret between two long parts, of text or of base64 in lines', () => {
  const long = 'line\n'.repeat(10_000);
  const inLines = (text: string) => appended([{ raw: btoa(text).replace(/.{76}/g, '$&\n') }]);
  for (const as of [asText, inLines]) {
    const script = streamed([long + TOKEN.slice(0, 9), TOKEN.slice(9) + long].map(as));
    expect(contentsOf(masked(script, TOKEN)).replaceAll(long, '')).toBe('*'.repeat(TOKEN.length));
  }
});

test('a delivery that only looks like a duplicate is part of the secret', () => {
  const script = pushed(['vK3-', 'ha', 'ha', '.82xq'].map(asText));
  expect(contentsOf(masked(script, 'vK3-haha.82xq'))).toBe('*'.repeat(13));
});

test('text that only begins like a secret stays as it is', async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...Object.values(SPREADS)), sizes, (spread, lengths) => {
      const script = spread(cut('a v**bold** vK3-quarry.Lamp, then vK3', lengths));
      expect(masked(script, TOKEN).frames.map(({ bytes }) => String(Buffer.from(bytes)))).toEqual(
        script.frames.map(({ bytes }) => String(Buffer.from(bytes))),
      );
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test.each([
  ['in the database', ''],
  ['in a file', 'line '.repeat(20_000)],
])('once a call has ended, nothing of a spread secret is stored %s', async (_where, long) => {
  const core = testCore();
  await core.recorder.addSecrets([TOKEN]);
  const { frames } = streamed([long + TOKEN.slice(0, 3), TOKEN.slice(3)].map(asText));
  const id = await stored(core, frames);
  expect(artifactTexts(JSON.parse(await core.recorder.outcomeJson(id)))).toEqual([long + '*'.repeat(TOKEN.length)]);
  await core.close();
  expect(searchFolder(core.home, [`${TOKEN.slice(0, 3)}"`])).toEqual([]);
});

test('an export masks and counts a text that is spread over the recordings of a conversation', async () => {
  const core = testCore();
  const path = fileWith('');
  const ids = [];
  for (const [index, text] of ['It is Ada M', 'arsh.'].entries()) {
    ids.push(
      await stored(core, streamed([appended(text, {}, `a${index}`)]).frames, { startedAt: 1e12 + index * 1000 }),
    );
  }
  const options = { recordingIds: [ids[0]!], scope: 'conversation' as const, path, mask: ['Ada Marsh'] };
  expect((await exportTrace(core, options)).removed).toMatchObject([{ kind: 'text', count: 1 }]);
  expect(artifactTexts((await opened(core, path)).json)).toEqual(['It is *****', '****.']);
  await exportTrace(core, { ...options, format: 'har' });
  expect(readFileSync(path, 'utf8')).not.toMatch(/Ada M|arsh/);
});
