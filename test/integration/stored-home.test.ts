import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/root';
import { rowsOf, scratchFolder, testCore } from '../support/core';
import { artifactTexts } from '../support/payloads';

test('a data folder of version 1 opens whole', async () => {
  const home = scratchFolder();
  cpSync(join(ROOT, 'test/fixtures/home-version-1'), home, { recursive: true });
  const core = testCore({ home });
  const { items } = await core.recorder.list({ offset: 0, limit: 10 });
  expect(items.map(({ binding, version, state, status }) => [binding, version, state, status])).toEqual([
    ['rest', '1.0', 'completed', 'done'],
    ['grpc', '0.3', 'completed', 'done'],
    ['jsonrpc', '1.0', 'completed', 'done'],
  ]);
  const [large, pushed, faulty] = items.map(({ id }) => id) as [string, string, string];
  expect(artifactTexts(JSON.parse(await core.recorder.outcomeJson(large)))).toEqual(['ridge '.repeat(12_000)]);
  expect((await rowsOf(core, pushed)).findLast(({ source }) => source === 'push')?.state).toBe('completed');
  expect((await core.recorder.findings(faulty)).map(({ rule }) => rule)).toContain('stream/event-after-terminal');
});
