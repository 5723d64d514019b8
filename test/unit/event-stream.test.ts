import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toBytes, toText } from '../../shared/bytes';
import { EventStream } from '../../shared/fold/event-stream';
import { parseJson } from '../../shared/json/json';
import type { Frame } from '../../shared/recording/frame';
import { packSegment, unpackSegment } from '../../shared/recording/segment';

const SEEDED = { seed: 11, numRuns: 400 };

function read(body: Uint8Array, cuts: number[] = []) {
  const seen = { events: [] as string[], raw: [] as string[], heartbeats: 0, strays: [] as string[] };
  const stream = new EventStream({
    event: (data, start, end) => (seen.events.push(data), seen.raw.push(toText(body.subarray(start, end)))),
    heartbeat: () => seen.heartbeats++,
    stray: (text) => seen.strays.push(text),
  });
  const points = [0, ...cuts.map((cut) => cut % (body.length + 1)).sort((a, b) => a - b), body.length];
  points.slice(1).forEach((end, i) => stream.feed(body.subarray(points[i], end)));
  return { ...seen, rest: stream.finish() };
}

const line = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !/[\r\n]/.test(text));
const block = fc.record({
  lines: fc.array(line, { minLength: 1, maxLength: 3 }),
  heartbeat: fc.boolean(),
  id: fc.boolean(),
  ending: fc.constantFrom('\n', '\r\n', '\r'),
});

test('SSE gives the same events wherever it is split, with any line ending', async () => {
  await fc.assert(
    fc.property(fc.array(block), fc.array(fc.nat()), (blocks, cuts) => {
      const text = blocks.map(({ lines, heartbeat, id, ending }) =>
        [
          ...(heartbeat ? [': ping'] : []),
          ...(id ? ['id: 7'] : []),
          ...lines.map((each) => `data: ${each}`),
          '',
          '',
        ].join(ending),
      );
      const { events, raw, heartbeats, strays, rest } = read(toBytes(text.join('')), cuts);
      expect(events).toEqual(blocks.map(({ lines }) => lines.join('\n')));
      expect(raw.map((bytes) => read(toBytes(bytes)).events[0])).toEqual(events);
      expect(heartbeats).toBe(blocks.filter(({ heartbeat }) => heartbeat).length);
      expect([strays, rest]).toEqual([[], undefined]);
    }),
    SEEDED,
  );
});

test('a stream read one byte at a time keeps a split CRLF and a split character whole', () => {
  const body = toBytes('\uFEFFdata: こん\r\ndata: にちは\r\n\r\n');
  expect(read(body, [...body.keys()]).events).toEqual(['こん\nにちは']);
});

test('what the end of the body cuts off is handed over with its place', () => {
  expect(read(toBytes('data: 1\n\ndata: {"ha')).rest).toEqual({ data: '{"ha', start: 9, end: 19 });
  expect(read(toBytes('data: 1\n\n: bye')).rest).toBeUndefined();
});

test('lines that are no field are reported', () => {
  expect(read(toBytes('Traceback (most recent call last)\n\ndata: 1\n\n'))).toMatchObject({
    events: ['1'],
    strays: ['Traceback (most recent call last)\n\n'],
  });
});

test('frames survive packing', async () => {
  const frame = fc.record({
    kind: fc.constantFrom('request', 'head', 'chunk', 'message', 'trailers', 'error', 'close', 'follow'),
    exchange: fc.nat(),
    time: fc.double({ min: 0, noNaN: true }),
    meta: fc.option(fc.record({ text: fc.string({ unit: 'binary' }) }, { noNullPrototype: true }), { nil: undefined }),
    bytes: fc.uint8Array(),
  });
  await fc.assert(
    fc.property(
      fc.array(frame),
      (frames) => void expect(unpackSegment(packSegment(frames as Frame[]))).toEqual(frames),
    ),
    SEEDED,
  );
});

test('numbers keep their spelling, and text that looks like one stays text', async () => {
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,25})(\.\d{1,20})?([eE][+-]?\d{1,3})?$/);
  await fc.assert(
    fc.property(fc.array(number, { minLength: 1 }), (numbers) => {
      const text = `{"list":[${numbers}],"one":{"n":${numbers[0]}},"text":":${numbers[0]},"}`;
      expect(JSON.stringify(parseJson(text))).toBe(text);
    }),
    SEEDED,
  );
  const odd = '{"__proto__":{"n":1.0},"isLosslessNumber":true,"m":2.50}';
  expect(JSON.stringify(parseJson(odd))).toBe(odd);
});
