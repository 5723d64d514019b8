import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Feed } from '../../renderer/previews/feed';

function feedOf(slice: number, size: number, read: (offset: number, length: number) => Promise<Uint8Array>) {
  const taken: number[] = [];
  const feed = new Feed(
    slice,
    (bytes) => taken.push(...bytes),
    () => {},
  );
  return { feed, taken, source: { key: 'source', size, read } };
}

test('a feed hands over each byte once and in order, however reads, pauses and growth interleave', async () => {
  const content = fc.uint8Array({ minLength: 2, maxLength: 200, size: 'max' });
  await fc.assert(
    fc.property(fc.scheduler(), content, fc.integer({ min: 1, max: 16 }), async (order, bytes, slice) => {
      const { feed, taken, source } = feedOf(slice, bytes.length, (offset, length) =>
        order.schedule(Promise.resolve(bytes.slice(offset, offset + length))),
      );
      feed.readTo(source, bytes.length >> 1);
      order.scheduleSequence([async () => feed.pause(), async () => feed.readTo(source, bytes.length)]);
      await order.waitIdle();
      expect(taken).toEqual([...bytes]);
      expect(feed.error).toBeUndefined();
    }),
    { seed: 1 },
  );
});

test('a feed stops where the content ends early, and says so', async () => {
  const bytes = Uint8Array.of(1, 2, 3, 4, 5);
  const { feed, taken, source } = feedOf(2, 12, async (offset, length) => bytes.slice(offset, offset + length));
  feed.readTo(source, source.size);
  await expect.poll(() => feed.error).toBe('The content ended before its stated size.');
  expect(taken).toEqual([...bytes]);
});

test('a feed keeps what came before a failed read, and nothing after it', async () => {
  const { feed, taken, source } = feedOf(1, 9, async (offset) => {
    if (offset === 2 || offset === 4) throw new Error(`Byte ${offset} is gone.`);
    return Uint8Array.of(offset);
  });
  feed.readTo(source, source.size);
  await expect.poll(() => feed.error).toBe('Byte 2 is gone.');
  expect(taken).toEqual([0, 1]);
});
