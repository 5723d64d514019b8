import { parseTree } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { locatePointer } from '../../renderer/editor/locate-pointer';

const text = '{ "skills": [{ "id": 7 }], "a/b~": true, "twice": 1, "twice": 2 }';

test.each([
  ['/skills/0/id', '7'],
  ['/a~1b~0', 'true'],
  ['/twice', '2'],
  ['/skills', '"skills"'],
  ['/skills/9/name', '"skills"'],
  ['', '{'],
])('%s marks %s', (pointer, marked) => {
  const { start, end } = locatePointer(parseTree(text)!, pointer);
  expect(text.slice(start, end)).toBe(marked);
});
