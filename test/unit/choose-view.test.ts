import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SAMPLES } from '../../electron/demo/samples/samples';
import { concatBytes } from '../../shared/bytes';
import { Base64Reader } from '../../shared/media/base64-text';
import { chooseView, type Labels } from '../../shared/media/choose-view';
import { HEAD_BYTES } from '../../shared/media/sniff';
import { VIEW_IDS } from '../../shared/media/views';

const sample = (name: string) => SAMPLES.find(({ filename }) => filename === name)!.content();
const choose = (content: string | Uint8Array, labels: Partial<Labels> = {}) =>
  chooseView({ kind: 'raw', ...labels }, Buffer.from(content).subarray(0, HEAD_BYTES));
const PNG = sample('summit.png');

describe('choosing a viewer', () => {
  it.each([
    ['plan.md', 'markdown', true],
    ['summit.png', 'image', true],
    ['profile.svg', 'svg', true],
    ['waypoints.csv', 'csv', false],
    ['forecast.tsv', 'tsv', false],
    ['permit.pdf', 'pdf', true],
    ['brochure.html', 'html', true],
    ['notes.txt', 'text', true],
    ['survey.json', 'json', true],
    ['track.jsonl', 'jsonl', true],
    ['route.xml', 'xml', true],
    ['packing.yaml', 'yaml', false],
    ['pace.py', 'source', false],
    ['detour.diff', 'diff', true],
    ['hut-bell.wav', 'audio', true],
    ['sunrise.webm', 'video', true],
    ['altimeter.bin', 'hex', true],
  ])('shows %s as %s', async (filename, view, sniffable) => {
    const { mediaType } = SAMPLES.find((each) => each.filename === filename)!;
    const ways: Partial<Labels>[] = [
      { mediaType },
      { mediaType: ` ${mediaType.toUpperCase()} ; Version="2"` },
      { mediaType: 'application/octet-stream', filename: filename.toUpperCase() },
      ...(sniffable ? [{}, { mediaType: 'file' }] : []),
    ];
    for (const labels of ways) {
      expect(await choose(sample(filename), labels)).toMatchObject({ view, mismatch: undefined });
    }
  });

  it.each([
    ['application/problem+json', '{"a":1}', 'json'],
    ['application/vnd.trail.v2+xml', '<a/>', 'xml'],
    ['application/x-ndjson', '{"a":1}\n', 'jsonl'],
    ['text/calendar', 'BEGIN:VCALENDAR', 'text'],
    ['text/markdown', '{"starts":"like JSON"}', 'markdown'],
    ['application/json', '{"broken": nope}', 'json'],
    ['image/jpg', Buffer.from('ffd8ffe000104a46494600010100', 'hex'), 'image'],
    ['audio/webm', sample('sunrise.webm'), 'audio'],
  ])('believes %s', async (mediaType, content, view) => {
    expect(await choose(content, { mediaType })).toMatchObject({ view, mismatch: undefined });
  });

  it.each([
    ['image/jpeg', PNG, 'image', 'image/png'],
    ['text/plain', PNG, 'image', 'image/png'],
    ['application/pdf', '<!DOCTYPE html><p>Sign in', 'html', 'text/html'],
    ['application/json', sample('track.jsonl'), 'jsonl', 'application/jsonl'],
    ['image/png', 'No such chart, sorry.', 'text', 'text'],
    ['text/csv', sample('altimeter.bin'), 'hex', 'not text'],
  ])('says when %s is wrong', async (mediaType, content, view, found) => {
    const mismatch = `Labelled ${mediaType}, but the content is ${found}.`;
    expect(await choose(content, { mediaType })).toMatchObject({ view, mismatch });
  });

  it.each(['BMW parts are in stock', 'GIF or PNG?', '[1] See the map', '2*3*4 is 24', '{name} is missing', '42'])(
    'leaves “%s” as plain text',
    async (text) => {
      expect(await choose(text, { kind: 'text' })).toMatchObject({ view: 'text', mismatch: undefined });
    },
  );

  it('guesses Markdown only for text without a type', async () => {
    expect(await choose('It is **open**.', { kind: 'text' })).toMatchObject({ view: 'markdown', guessed: true });
    expect(await choose('It is **open**.', { kind: 'text', mediaType: 'text/plain' })).toMatchObject({ view: 'text' });
  });

  it('takes the charset from a byte-order mark, then from the type, and names one that does not fit', async () => {
    const wide = Buffer.from('\ufeffa;b\n1;2', 'utf16le');
    const latin = Buffer.from('Grüezi mitenand', 'latin1');
    const mediaType = 'text/csv; charset="ISO-8859-1"';
    expect(await choose(wide, { mediaType })).toMatchObject({ view: 'csv', charset: 'utf-16le' });
    expect(await choose(latin, { mediaType })).toMatchObject({ charset: 'iso-8859-1', mismatch: undefined });
    expect(await choose('Grüezi', { kind: 'text', mediaType })).toMatchObject({ charset: 'utf-8' });
    expect((await choose(latin)).mismatch).toContain('not UTF-8');
    expect((await choose('a', { mediaType: 'text/plain;charset=morse' })).mismatch).toContain('“morse” is unknown');
  });

  it('offers a second decode, and never takes it', async () => {
    const twice = PNG.toString('base64');
    for (const content of [twice, `data:image/png;base64,${twice}`, PNG.toString('base64url')]) {
      expect(await choose(content, { mediaType: 'image/png' })).toMatchObject({ view: 'text', base64: true });
      expect(await choose(content)).toMatchObject({ view: 'text', base64: true });
    }
    expect((await choose('9f86d081884c7d659a2feaa0c55ad015')).base64).toBeUndefined();
  });

  it('has a viewer for any bytes under any labels', async () => {
    const start = fc.constantFrom(...SAMPLES.map(({ content }) => content().subarray(0, 12)), Buffer.of());
    const labels = fc.record({ mediaType: fc.string(), filename: fc.string() });
    await fc.assert(
      fc.property(start, fc.uint8Array(), labels, async (head, rest, given) => {
        expect(VIEW_IDS).toContain((await choose(concatBytes([head, rest]), given)).view);
      }),
      { seed: 1 },
    );
  });
});

it('decodes base64 in pieces of any size', async () => {
  await fc.assert(
    fc.property(fc.uint8Array(), fc.integer({ min: 1, max: 9 }), fc.boolean(), (bytes, size, url) => {
      const reader = new Base64Reader();
      const text = Buffer.from(bytes).toString(url ? 'base64url' : 'base64');
      const parts = (text.match(new RegExp(`.{1,${size}}`, 'g')) ?? []).map((piece) => reader.push(`${piece}\r\n`));
      expect(concatBytes([...parts, reader.end()])).toEqual(bytes);
    }),
    { seed: 1 },
  );
});
