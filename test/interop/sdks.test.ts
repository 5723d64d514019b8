import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { inspectCard, withLegacyCard } from '../../electron/agents/inspect-card';
import { handlers as doctor } from '../../electron/doctor/doctor-handlers';
import { callAgent, testCore } from '../support/core';
import { Caller } from './caller';
import { deviationsOn, interfacesOf, PEERS } from './peers';
import { type RunningPeer, startPeer } from './start-peer';
import { expectedResults, runSteps, sendFile } from './steps';

describe.each(PEERS)('$name', (peer) => {
  let running: RunningPeer;
  beforeAll(async () => void (running = await startPeer(peer.name)));
  afterAll(() => running.close());

  test('its card offers the listed interfaces, and raises no finding', async () => {
    const core = testCore();
    const { agent, findings } = await inspectCard(
      core,
      await withLegacyCard(core, await core.agents.refresh(running.url)),
    );
    const offered = agent.endpoints.map(({ version, binding }) => `${version} ${binding}`);
    expect(new Set(offered)).toEqual(new Set(interfacesOf(peer.versions).map(({ key }) => key)));
    expect(findings).toEqual([]);
  });

  test.each(interfacesOf(peer.versions))(
    '$key gives the listed results and findings',
    async ({ key, version, binding }) => {
      const core = testCore();
      const target = { agent: running.url, version, binding };
      const deviations = deviationsOn(peer, key);
      const { results, findings } = await runSteps(core, target);

      expect.soft(results).toEqual(Object.assign(expectedResults(version), ...deviations.map(({ steps }) => steps)));
      // A new finding is either confirmed against the specification and listed in peers.ts, or a bug of ours.
      const rules = deviations.flatMap((deviation) => deviation.rules ?? []);
      expect.soft(findings).toEqual(Object.fromEntries(rules.map((rule) => [rule, expect.any(String)])));
      if (rules.includes('part/double-base64')) {
        expect(await sendFile(new Caller(core, { ...target, base64FileBytes: true }))).toBe('intact');
        const params = { message: { parts: [{ raw: 'iVBORw0KGgr//v0=', mediaType: 'image/png' }] } };
        const { recordingId } = await callAgent(core, { ...target, operation: 'SendMessage', params });
        expect((await doctor(core).diagnose({ recordingId }))?.remedies[0]?.change).toEqual({ base64FileBytes: true });
      }
    },
  );
});
