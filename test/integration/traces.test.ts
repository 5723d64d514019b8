import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDemoAgent } from '../../electron/demo/demo-agent';
import { exportTrace, importTrace } from '../../electron/traces/traces';
import { callAgent, scratchFolder, testCore } from '../support/core';

let demo: Awaited<ReturnType<typeof startDemoAgent>>;
beforeAll(async () => void (demo = await startDemoAgent({})));
afterAll(() => demo.close());

test.each(['jsonrpc', 'grpc'] as const)('export then open gives equal tasks and findings on %s', async (binding) => {
  const core = testCore();
  for (const text of ['misbehave', 'files']) {
    const { recordingId, json } = await callAgent(core, { agent: demo.url, binding, text });
    for (const format of ['a2atrace', 'har'] as const) {
      const path = join(scratchFolder(), 'call');
      await exportTrace(core, { recordingIds: [recordingId], path, format });
      const reader = testCore();
      const { recordingIds } = await importTrace(reader, path);
      expect(JSON.parse(await reader.recorder.outcomeJson(recordingIds[0]!))).toEqual(json);
    }
  }
});
