import { expect, test } from 'vitest';
import { handlers } from '../../electron/doctor/doctor-handlers';
import { runCli } from '../support/cli';
import { callAgent, closing, requestOf, rowsOf, scratchFolder, testCore } from '../support/core';
import { agentMessage, appended, status, task } from '../support/payloads';
import { startScriptedAgent } from '../support/scripted-agent';

const [ERROR, WARNING] = ['stream/message-in-task-stream', 'artifact/append-unknown'] as const;

async function faultyAgent() {
  const agent = await startScriptedAgent(
    (call) => {
      call.events(
        task('working'),
        appended('a', { lastChunk: true }),
        { message: agentMessage('b') },
        status('completed'),
      );
      call.end();
    },
    { card: { skills: [] } },
  );
  return closing(agent).url;
}
const rulesOf = ({ json }: { json: { findings: { rule: string }[] } }) => json.findings.map(({ rule }) => rule);

test('a muted rule leaves the findings, rows, counts and history of its agent alone, and comes back', async () => {
  const [agent, other, home] = [await faultyAgent(), await faultyAgent(), scratchFolder()];
  const before = testCore({ home });
  const { recordingId } = await callAgent(before, { agent });
  await before.close();

  const core = testCore({ home });
  const shown = async () => ({
    history: (await core.recorder.list({ agent, offset: 0, limit: 1 })).items[0]!.errors,
    findings: (await core.recorder.findings(recordingId)).map(({ rule }) => rule),
    chips: (await rowsOf(core, recordingId)).flatMap((row) => row.finding?.rule ?? []),
  });
  await handlers(core).setMuted({ agent, rule: ERROR, muted: true });
  expect(await shown()).toEqual({ history: 0, findings: [WARNING], chips: [WARNING] });
  expect(rulesOf(await runCli(['send', agent, 'hi', '--json'], { home }))).toEqual([WARNING]);
  expect((await callAgent(core, { agent: other })).rules).toEqual([ERROR, WARNING]);
  expect((await core.calls.run(requestOf({ agent }), { kind: 'check' })).outcome.findings).toHaveLength(2);

  await handlers(core).setMuted({ agent, rule: ERROR, muted: false });
  expect(await shown()).toEqual({ history: 1, findings: [ERROR, WARNING], chips: [WARNING, ERROR] });
});

test('--mute holds for one command, decides the exit status of card, and refuses an unknown rule', async () => {
  const [agent, home] = [await faultyAgent(), scratchFolder()];
  const muted = await runCli(['send', agent, 'hi', '--mute', ERROR], { home });
  expect([muted.stdout.includes(ERROR), muted.stdout.includes(WARNING)]).toEqual([false, true]);
  expect(rulesOf(await runCli(['send', agent, 'hi', '--json'], { home }))).toEqual([ERROR, WARNING]);
  expect((await runCli(['card', agent])).status).toBe(1);
  expect((await runCli(['card', agent, '--mute', 'card/empty-required-list'])).status).toBe(0);
  expect(await runCli(['send', agent, 'hi', '--mute', 'stream/nothing'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no such rule'),
  });
});
