import { readFileSync } from 'node:fs';
import { fromJson, toBinary } from '@bufbuild/protobuf';
import * as fc from 'fast-check';
import Markdown from 'react-markdown';
import { renderToStaticMarkup } from 'react-dom/server';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import type { Core } from '../../electron/engine/core';
import { exportTrace, previewExport } from '../../electron/traces/traces';
import { StreamResponseSchema } from '../../shared/protocol/generated/a2a-1.0_pb';
import { EXPORT_FORMATS, type ExportFormat } from '../../shared/traces/trace';
import { testCore } from '../support/core';
import { appended, chunk, status, task } from '../support/payloads';
import { Script } from '../support/script';
import { fileWith, opened, stored, unzip } from '../support/trace-files';

const ENCODINGS: Record<string, (secret: string) => string> = {
  plain: (secret) => secret,
  url: encodeURIComponent,
  json: (secret) => JSON.stringify(secret).slice(1, -1),
  ...Object.fromEntries(
    ['', 'x', 'xy'].map((before) => [`base64 ${before.length}`, (secret: string) => btoa(before + secret)]),
  ),
};

interface Planted {
  text: string;
  binding: 'jsonrpc' | 'rest' | 'grpc';
  /** Where HTTP bodies are cut into chunks. */
  cut: number;
}

function recordingWith({ text, binding, cut }: Planted, options: Parameters<Script['call']>[1], ...events: object[]) {
  const script = new Script();
  const reply = script.call('SendStreamingMessage', { binding, ...options });
  for (const event of [task('working'), ...events, status('completed')]) {
    if (binding === 'grpc') {
      const message = fromJson(StreamResponseSchema, JSON.parse(JSON.stringify(event)));
      script.add('message', 0, undefined, toBinary(StreamResponseSchema, message));
      continue;
    }
    const body = `data: ${JSON.stringify(binding === 'rest' ? event : { jsonrpc: '2.0', id: 1, result: event })}\n\n`;
    const at = Math.max(0, body.indexOf(text.slice(0, 3))) + cut;
    reply.raw(body.slice(0, at)).raw(body.slice(at));
  }
  if (binding === 'grpc') script.add('trailers', 0, { headers: [['grpc-status', '0']] });
  return reply;
}

const inEvents = (make: (text: string, cut: number) => object[]) => (planted: Planted) =>
  recordingWith(planted, {}, ...make(planted.text, planted.cut)).close();
const inRequest = (make: (text: string) => object) => (planted: Planted) =>
  recordingWith(planted, make(planted.text)).close();

const POSITIONS: Record<string, (planted: Planted) => Script> = {
  'a message': inRequest((text) => ({ params: { message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text }] } } })),
  'a request header': inRequest((text) => ({ headers: [['x-note', text]] })),
  'a response header': inRequest((text) => ({
    responseHeaders: [
      ['content-type', 'text/event-stream'],
      ['x-seen', text],
    ],
  })),
  'the URL': (planted) =>
    inRequest((text) => ({ url: `http://127.0.0.1:1/a2a?note=${text}` }))({ ...planted, binding: 'jsonrpc' }),
  'a status': inEvents((text) => [status('working', `I was given ${text} today.`)]),
  'an artifact': inEvents((text) => [chunk(text)]),
  'an artifact’s name': inEvents((name) => [
    { artifactUpdate: { ...chunk('').artifactUpdate, artifact: { artifactId: 'a', name, parts: [{ text: 'x' }] } } },
  ]),
  'two chunks of text': inEvents((text, cut) => [chunk(text.slice(0, 4 + cut)), appended(text.slice(4 + cut))]),
  'a data part': inEvents((text) => [chunk([{ data: { seen: [text] } }])]),
  'a URL part': inEvents((text) => [chunk([{ url: `http://127.0.0.1:1/file?for=${text}` }])]),
  'a push': (planted) => recordingWith(planted, {}).close().push(chunk(planted.text)),
  'a failure': (planted) => recordingWith(planted, {}).fail(`It broke at ${planted.text}.`),
};

const IN_A_FILE = inEvents((text, cut) => [chunk([{ raw: btoa('x'.repeat(cut) + text), mediaType: 'text/plain' }])]);

/** The file as it is, and all that can be decoded from it. */
async function everythingIn(core: Core, path: string, format: ExportFormat) {
  const texts = format === 'a2atrace' ? Object.values(await unzip(path)).map(String) : [readFileSync(path, 'utf8')];
  if (format === 'a2atrace' || format === 'har') {
    const { json } = await opened(core, path);
    const parts = json.task.artifacts?.flatMap((artifact: any) => artifact.parts) ?? [];
    texts.push(parts.map((part: any) => part.text).join(''));
  }
  const fromBase64 = (text: string) =>
    (text.match(/[\w+/]{12,}/g) ?? []).flatMap((run) =>
      [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), 'base64').toString('latin1')),
    );
  const decoded = texts.flatMap(fromBase64);
  return [...texts, ...decoded, ...decoded.flatMap(fromBase64)].join('\n');
}

const word = fc.stringMatching(/^[A-Z][a-z][2-8][G-M][q-z][a-f]\d[n-p]$/);
const secrets = fc.tuple(word, fc.constantFrom('-', '/', '+', ' ', '=', '&'), word);

test.each(['a secret that became known later', 'text that the user chose'])('no export holds %s', async (how) => {
  const [core, reader] = [testCore(), testCore()];
  const path = fileWith('');
  const places = [
    ...Object.entries(POSITIONS).flatMap(([name, plant]) =>
      Object.entries(ENCODINGS).map(([encoding, encode]) => ({ name, plant, encoding, encode })),
    ),
    { name: 'a file', plant: IN_A_FILE, encoding: 'plain', encode: ENCODINGS.plain! },
  ];
  const samples = await fc.sample(
    fc.tuple(secrets, fc.constantFrom('jsonrpc', 'rest', 'grpc'), fc.integer({ min: 1, max: 11 })),
    {
      seed: Number(process.env.FUZZ_SEED ?? how.length),
      numRuns: places.length,
      unbiased: true,
    },
  );
  for (const [index, { name, plant, encoding, encode }] of places.entries()) {
    const [[first, separator, second], binding, cut] = samples[index]!;
    const secret = first + separator + second;
    const { frames } = plant({ text: encode(secret), binding, cut });
    const recordingIds = [await stored(core, frames, { card: JSON.stringify({ description: secret }), title: secret })];
    // An encoding may leave a stray character at either end, so it is the middles that are searched for.
    const telltale = new RegExp(`${first.slice(1, -1)}|${second.slice(1, -1)}`);
    const where = `${name}, ${encoding}, ${binding}, cut at ${cut}`;
    const search = async (format: ExportFormat, mask?: string[]) => {
      await exportTrace(core, { recordingIds, path, format, mask });
      return telltale.test(await everythingIn(reader, path, format));
    };
    const bare = await stored(core, frames);
    await exportTrace(core, { recordingIds: [bare], path });
    expect(await everythingIn(reader, path, 'a2atrace'), `planted in ${where}`).toMatch(telltale);

    if (how.startsWith('a secret')) core.secrets.remember([secret]);
    const mask = how.startsWith('text') ? [secret] : undefined;
    for (const format of EXPORT_FORMATS) expect(await search(format, mask), `${format}: ${where}`).toBe(false);
  }
});

test('an export says what it removes', async () => {
  const core = testCore();
  const headers: [string, string][] = [
    ['Authorization', 'Bearer tok-81f3-c0de-77'],
    ['Cookie', 'sid=x'],
  ];
  const script = new Script();
  script
    .call('SendStreamingMessage', { headers, url: 'http://127.0.0.1:1/a2a?key=key-0b7e-4410' })
    .events(
      task('working'),
      chunk('tok-81f3-c0de-77 of **Ada Marsh**, Ada Marsh'),
      chunk([{ raw: btoa('twelve bytes') }], {}, 'file'),
    )
    .close();
  const recordingIds = [await stored(core, script.frames)];
  const mask = ['Ada Marsh', 'ada marsh'];
  const { removed, notFound } = await previewExport(core, { recordingIds, mask, withoutFiles: true });
  expect(notFound).toEqual(['ada marsh']);
  expect(removed.map(({ label, count, bytes }) => [label, count, bytes].join(' ').trim())).toEqual([
    'authorization header 1',
    'cookie header 1',
    'Secret in a URL 1',
    'Secret in a body 1',
    'Text that you chose 2',
    'File contents 1 12',
  ]);
  await expect(previewExport(core, { recordingIds, mask: ['Ada'] })).rejects.toThrow('shorter than 8 characters');
});

test('what an agent writes stays text in the web page and in the bug report', async () => {
  const core = testCore();
  const path = fileWith('');
  const pieces = [
    '<marquee>',
    '</pre>',
    '"',
    '`',
    '```',
    '\n',
    '\r',
    '![i](http://127.0.0.1/i)',
    '# ',
    ';',
    '\u202e',
    '\x1b',
    ' ',
    '~~~',
    '\\',
  ];
  const markup = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
    .map((list) => `${list.join('')}<marquee>`);
  await fc.assert(
    fc.property(markup, async (text) => {
      const script = new Script();
      const params = { message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text }] } };
      const file = { raw: 'AAAA', filename: text, mediaType: `image/png;${text}` };
      script
        .call('SendStreamingMessage', { params, headers: [[text, text]] })
        .events(
          task('working', { id: text, [text]: 1 }),
          status('working', text),
          appended(text, {}, text),
          chunk([file]),
        )
        .raw(`data: ${text}\n\n`)
        .fail(text);
      const recordingIds = [
        await stored(core, script.frames, { agentName: text, agent: text, card: JSON.stringify({ version: text }) }),
      ];
      const read = async (format: ExportFormat) => (
        await exportTrace(core, { recordingIds, path, format }),
        readFileSync(path, 'utf8')
      );
      const [page, report] = [await read('html'), await read('md')];
      expect(page).toContain('&lt;marquee&gt;');
      expect(page).not.toMatch(/<marquee|<script/);
      for (const hidden of ['\u202e', '\x1b']) expect(page + report).not.toContain(hidden);
      const rendered = renderToStaticMarkup(Markdown({ children: report, remarkPlugins: [remarkGfm] }));
      expect(rendered.replace(/<code[^>]*>[^<]*<\/code>/g, '')).not.toMatch(/marquee|<img|<a /);
      expect(/```mermaid\n([^`]*)\n```/.exec(report)![1]!.replace(/#\d+;|->>|--x/g, '')).not.toMatch(/[<>;"#]/);
    }),
    { seed: 7, numRuns: 40 },
  );
});
