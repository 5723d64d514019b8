import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeFileName } from '../../shared/host/safe-file-name';

test.each([
  ['report.pdf', 'report.pdf'],
  ['résumé 2.tar.gz', 'résumé 2.tar.gz'],
  ['../../notes.txt', 'notes.txt'],
  ['C:\\Users\\me\\notes.txt', 'notes.txt'],
  ['..', 'file'],
  ['', 'file'],
  ['.profile', 'file.profile'],
  ['nul.txt', '_nul.txt'],
  ['a:b?.txt', 'a_b_.txt'],
  ['photo\u202Egnp.exe', 'photo_gnp.exe'],
])('%j is saved as %j', (name, expected) => {
  expect(safeFileName(name)).toBe(expected);
});

test('a namesake is numbered before its extension', () => {
  expect(safeFileName('chart.png', 3)).toBe('chart (3).png');
});

test('any text becomes one short, visible name', async () => {
  const pieces = fc.oneof(
    fc.constantFrom('/', '\\', '..', '.', ' ', '\0', '語'.repeat(90)),
    fc.string({ unit: 'binary' }),
  );
  await fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const name = safeFileName(parts.join(''));
      expect(name).toMatch(/^[^./\\\0]([^/\\\0]*[^./\\\0 ])?$/u);
      expect(Buffer.byteLength(name)).toBeLessThanOrEqual(255);
    }),
    { seed: 1 },
  );
});
