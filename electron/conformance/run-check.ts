import type { CheckRequest } from '../../shared/api/conformance';
import { readCard } from '../../shared/card/read-card';
import { DEFAULT_PROBE_SECONDS, emptyReport, type CheckReport } from '../../shared/conformance/check-report';
import { excerpt } from '../../shared/format';
import { interfaceLabel } from '../../shared/protocol/wire';
import { ruleOf } from '../../shared/rules/catalogue';
import { inspectCard, withLegacyCard } from '../agents/inspect-card';
import type { Core } from '../engine/core';
import { timeLimit } from '../system/time-limit';
import { keepReport } from './check-store';
import { comparisonRows, EQUIVALENCE, judgeEquivalence } from './compare-bindings';
import { observeCell, undeclaredCells } from './grid';
import { chooseProbes, chooseTargets, requireConsentFor } from './plan-check';
import { TIMING, type Check, type Probe, type Target, type Timing } from './probe';
import { GRID_PROBES, ORDINARY_STREAM, ORDINARY_USE, PROBES } from './probes';
import { enterResult, runProbe, STOPPED } from './run-probe';

export interface CheckOptions {
  signal?: AbortSignal;
  /** Hears of the report before the first probe, and after each. It is the same object every time. */
  onProgress?(report: CheckReport): void;
  timing?: Timing;
}

/** Each interface runs one probe at a time, and this many interfaces run at once. */
const LANES = 3;

const UNDECLARED: Probe = {
  rule: 'card/interface-mismatch',
  title: 'What else is served',
  passive: 'none',
  run: async (trial) => void (await observeCell(trial)),
};

/** Checks an agent, and keeps the report. Throws a UserError, with nothing sent, if the check cannot begin. */
export async function runCheck(core: Core, request: CheckRequest, options: CheckOptions = {}): Promise<CheckReport> {
  const { signal, onProgress, timing = TIMING } = options;
  const probes = chooseProbes(request);
  const halt = new AbortController();
  const stopped = AbortSignal.any(signal ? [signal, halt.signal] : [halt.signal]);
  const startedAt = Date.now();
  const cardLimit = timeLimit(request.timeoutSeconds ?? DEFAULT_PROBE_SECONDS);
  const fetching = { headers: request.headers, signal: AbortSignal.any([stopped, cardLimit]) };
  const held = await withLegacyCard(core, await core.agents.refresh(request.agent, fetching), fetching);
  const { agent, routes, findings } = await inspectCard(core, held, { signal: fetching.signal });

  const targets = chooseTargets(agent, request);
  const endpoints = targets.map(({ endpoint }) => endpoint);
  const others = undeclaredCells(agent, endpoints, request);
  const isWhole = request.scope === 'all';
  const steps = probes.flatMap((probe) =>
    targets
      .filter(({ endpoint }) => ruleOf(probe.rule).versions.includes(endpoint.version))
      .filter(({ endpoint }) => probe.appliesTo?.(endpoint, agent.endpoints) ?? true)
      .map((target) => ({ probe, target, entry: { rule: probe.rule, title: probe.title, on: target.label } })),
  );
  const comparisons = (isWhole ? targets : []).map((target) => ({
    target,
    entry: { ...EQUIVALENCE, on: target.label },
  }));
  const report: CheckReport = {
    ...emptyReport(agent.address, request.scope, startedAt),
    agentName: agent.name,
    interfaces: targets.map(({ endpoint, label }) => ({ ...endpoint, label })),
    grid: [...targets, ...others].map(({ cell }) => cell),
    probes: [...steps, ...comparisons].map(({ entry }) => entry),
    findings: findings.map(({ alsoAt: _alsoAt, ...finding }) => ({ ...finding, on: [] })),
    notes: routes
      .filter(({ endpoint }) => !endpoint)
      .map(({ bindingName, versionName, written }) =>
        excerpt(`Not checked, as A2A Lens cannot call it: ${bindingName} ${versionName} at “${written}”.`),
      ),
  };
  const card = readCard(agent.card);
  const callable = await core.agents.callable(held);
  const check: Check = { core, request, agent, card, callable, report, timing, stopped, taskIds: new Set() };
  await requireConsentFor(check, targets);

  function progressed(): void {
    report.milliseconds = Date.now() - startedAt;
    if (report.status === 'running' && stopped.aborted) report.status = 'stopping';
    onProgress?.(report);
  }
  async function probeAll(target: Target, group: readonly Probe[]): Promise<void> {
    for (const { probe, entry } of steps.filter((step) => step.target === target && group.includes(step.probe))) {
      enterResult(check, entry, await runProbe(check, target, probe));
      progressed();
      if (probe === ORDINARY_USE && !target.takesMessages && callable.streaming) {
        await runProbe(check, target, ORDINARY_STREAM);
      }
    }
  }
  async function lookAt({ cell, endpoint }: (typeof others)[number]): Promise<void> {
    if (!endpoint) return;
    const target = { cell, endpoint, label: interfaceLabel(endpoint), observations: new Map() };
    const { message } = await runProbe(check, target, UNDECLARED);
    if (!cell.observed) Object.assign(cell, { observed: 'not-tried', detail: message });
    progressed();
  }

  stopped.addEventListener('abort', progressed);
  progressed();
  await inLanes(halt, [
    ...targets.map((target) => () => probeAll(target, GRID_PROBES)),
    ...others.map((other) => () => lookAt(other)),
  ]);
  for (const target of targets) if (!stopped.aborted) blockUnlessServed(report, target);
  await inLanes(
    halt,
    targets.map((target) => () => probeAll(target, PROBES)),
  );
  stopped.removeEventListener('abort', progressed);

  for (const { target, entry } of comparisons) {
    const result = judgeEquivalence(target, targets);
    const cutShort = stopped.aborted && result.verdict !== 'failed';
    enterResult(check, entry, cutShort ? { verdict: 'not-tested', message: STOPPED } : result);
    if (!target.blocked && (!target.takesMessages || target.streamsOnly) && !stopped.aborted) {
      const first = report.probes.find(({ on, rule }) => on === target.label && rule === ORDINARY_USE.rule);
      const how = target.streamsOnly ? ' by SendMessage, so the other probes sent theirs as streams' : '';
      report.obstacles.push(`${target.label} did not take the ordinary message${how}. ${first?.message}`);
    }
  }
  report.comparison = comparisonRows(targets);
  report.findings = report.findings.filter(({ rule }) => !request.mute?.includes(rule));
  report.notes = [...new Set(report.notes)];
  report.status = stopped.aborted ? 'stopped' : 'finished';
  report.milliseconds = Date.now() - startedAt;
  await keepReport(core, report);
  return report;
}

function blockUnlessServed(report: CheckReport, target: Target): void {
  const { cell, label } = target;
  cell.observed ??= 'unreachable';
  if (cell.observed === 'served' || cell.observed === 'unclear') return;
  cell.detail ??= report.probes.find(({ on }) => on === label)?.message;
  const signIn = cell.observed === 'needs-sign-in';
  target.blocked = signIn ? 'The agent wants credentials. Sign in and check again.' : 'The interface does not answer.';
  report.obstacles.push(`${label} could not be checked. ${signIn ? target.blocked : cell.detail}`);
}

/** When one job fails the others are stopped, and have cleaned up before its error is thrown. */
async function inLanes(halt: AbortController, jobs: (() => Promise<void>)[]): Promise<void> {
  const lane = async (): Promise<void> => {
    for (let job; !halt.signal.aborted && (job = jobs.shift());) await job().catch((error) => halt.abort(error));
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  halt.signal.throwIfAborted();
}
