import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromReply, toReply, type Reply } from '../../shared/host/link';
import { pack, unpack } from '../../shared/host/packing';
import { UserError } from '../../shared/user-error';

const trip = async (work: () => unknown) => fromReply(unpack(pack(await toReply(work))) as Reply);

test('a UserError keeps its message, code and details', async () => {
  const error = await trip(() => Promise.reject(new UserError('No.', 'origin', { origin: 'x' }))).catch((e) => e);
  expect(error).toBeInstanceOf(UserError);
  expect(error).toMatchObject({ message: 'No.', code: 'origin', details: { origin: 'x' } });
});

test('bytes stay bytes and undefined stays undefined', async () => {
  expect(await trip(() => ({ bytes: Buffer.from([0, 255]) }))).toEqual({ bytes: Uint8Array.of(0, 255) });
  expect(await trip(() => undefined)).toBeUndefined();
});

test('any JSON that an agent sends survives', async () => {
  const awkward = ['{"a":{"__proto__":{"b":1},"c":2}}', `${'['.repeat(500)}${']'.repeat(500)}`];
  for (const text of [...awkward, ...(await fc.sample(fc.json({ stringUnit: 'binary' }), { seed: 1, numRuns: 200 }))]) {
    expect(JSON.stringify(await trip(() => JSON.parse(text)))).toBe(JSON.stringify(JSON.parse(text)));
  }
});
