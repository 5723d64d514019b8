import { expect, test } from 'vitest';
import { EQUIVALENCE } from '../../electron/conformance/compare-bindings';
import { TIMING } from '../../electron/conformance/probe';
import { GRID_PROBES, PROBES } from '../../electron/conformance/probes';
import { runCheck } from '../../electron/conformance/run-check';
import { isTerminal } from '../../shared/protocol/states';
import { RULES, type RuleId } from '../../shared/rules/catalogue';
import { closing, testCore } from '../support/core';
import { PROMPTS, startFaultyAgent, TOKENS, type FaultyAgentOptions } from '../support/faulty-agent/faulty-agent';

const RULES_PROBED = [...GRID_PROBES, ...PROBES, EQUIVALENCE].map(({ rule }) => rule);

/** A capability can be undeclared, and a URL shared in 0.3, only in those profiles of the agent. */
function profileFor(rule: RuleId): FaultyAgentOptions['profile'] {
  if (rule === 'card/transport-conflict') return 'legacy';
  return /^capability\/.*-undeclared$/.test(rule) ? 'plain' : 'full';
}

async function check({ faults = [], profile }: FaultyAgentOptions) {
  const agent = closing(await startFaultyAgent({ faults, profile }));
  const core = testCore();
  // Only a fault makes the check sit out its wait for the webhook.
  const timing = faults[0] ? { ...TIMING, webhook: 300 } : TIMING;
  const report = await runCheck(
    core,
    {
      agent: agent.url,
      scope: profile === 'legacy' ? 'grid' : 'all',
      only: faults[0] && faults,
      headers: [['Authorization', `Bearer ${TOKENS.first}`]],
      otherIdentity: profile === 'full' ? TOKENS.second : undefined,
      prompts: PROMPTS,
      patient: true,
    },
    { timing },
  );
  return { agent, core, report };
}

test('every active rule has a probe', () => {
  const active = Object.entries(RULES).flatMap(([id, { mode }]) => (mode === 'active' ? id : []));
  expect(RULES_PROBED).toEqual(expect.arrayContaining(active));
  expect(new Set(RULES_PROBED).size).toBe(RULES_PROBED.length);
});

test.each(['full', 'plain', 'legacy'] as const)('without a fault, the probes pass on the %s agent', async (profile) => {
  const { agent, report } = await check({ profile });
  const own = report.probes.filter(({ rule }) => profileFor(rule) === profile);
  expect(own.filter(({ verdict, message }) => verdict !== 'passed' || message)).toEqual([]);
  expect(new Set(own.map(({ rule }) => rule))).toEqual(
    new Set(RULES_PROBED.filter((rule) => profileFor(rule) === profile)),
  );
  expect(report.findings.filter(({ level }) => level !== 'info')).toEqual([]);
  expect([...report.obstacles, ...report.notes]).toEqual([]);

  const jobs = [...agent.jobs.values()];
  expect(report.tasksCreated).toBe(jobs.length);
  expect(jobs.length).toBeLessThanOrEqual(2 * 22);
  expect(jobs.filter((job) => !isTerminal(job.state) || job.configs.size > 0)).toEqual([]);
});

// The list comes from the probes, so a probe for which the agent has no fault fails here.
test.each(RULES_PROBED)('%s fails on an agent with that fault', async (rule) => {
  const { core, report } = await check({ faults: [rule], profile: profileFor(rule) });
  const failed = report.probes.filter(({ verdict }) => verdict === 'failed');
  const own = failed.filter((probe) => probe.rule === rule);
  const bindings = /^(jsonrpc|rest|card)\//.test(rule) ? 1 : 2;
  expect(own, JSON.stringify(report.probes.filter((probe) => probe.rule === rule))).toHaveLength(bindings);
  if (rule !== EQUIVALENCE.rule)
    expect(failed.filter((probe) => ![rule, EQUIVALENCE.rule].includes(probe.rule))).toEqual([]);
  expect(report.findings.filter((finding) => finding.rule === rule && !finding.pointer)).toHaveLength(1);

  const { recordingId, event } = own[0]!.evidence!;
  expect((await core.recorder.event(recordingId, event)).row.event).toBe(event);
});
