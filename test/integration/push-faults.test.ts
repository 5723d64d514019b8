import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportTrace } from '../../electron/traces/traces';
import { BINDINGS } from '../../shared/protocol/wire';
import { callAgent, closing, scratchFolder, testCore } from '../support/core';
import { task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';
import { unzip } from '../support/trace-files';

test.each(BINDINGS)(
  'on %s, a push with no Content-Type and no Authorization is applied and flagged, and no export holds its secrets',
  async (binding) => {
    const agent = await startScriptedAgent(async (call) => {
      if (call.operation === 'GetTask') return call.result(task('completed').task);
      call.result(task('working'));
      const { url, token } = call.params.configuration.taskPushNotificationConfig;
      const body = Buffer.from(JSON.stringify(task('completed')));
      await fetch(url, { method: 'POST', headers: { 'X-A2A-Notification-Token': token }, body });
    });
    const core = testCore();
    const asked = { agent: closing(agent).url, binding, operation: 'SendMessage', follow: 'push' } as const;
    const { recordingId, outcome, rules } = await callAgent(core, asked);
    expect([outcome.task?.state, rules]).toEqual(['completed', ['push/auth-missing', 'push/content-type']]);

    const [trace, har] = [join(scratchFolder(), 'push.a2atrace'), join(scratchFolder(), 'push.har')];
    await exportTrace(core, { recordingIds: [recordingId], path: trace });
    await exportTrace(core, { recordingIds: [recordingId], path: har, format: 'har' });
    const exported = [...Object.values(await unzip(trace)), readFileSync(har)].join('\n');
    const { token, authentication } = agent.calls[0]!.params.configuration.taskPushNotificationConfig;
    expect(exported).toMatch(/x-a2a-notification-token/i);
    expect([token, authentication.credentials].filter((secret) => exported.includes(secret))).toEqual([]);
  },
);
