import { formatCount } from '../format';
import { type Binding, type Endpoint, type Version } from '../protocol/wire';
import type { Finding, Level, RuleId } from '../rules/finding';

/** `grid` only asks which versions and bindings are served, and creates no task. */
export const SCOPES = ['all', 'grid'] as const;
export type Scope = (typeof SCOPES)[number];

export const DEFAULT_PROMPT = 'Hello. This is a test, so reply briefly.';
export const DEFAULT_PROBE_SECONDS = 30;
export const WHAT_A_CHECK_DOES =
  'The check sends real messages, so it creates tasks: up to about 20 on each interface. It touches only its own, and cancels them and deletes their push configs when it ends or is stopped.';

/** Where something can be seen. */
export interface Evidence {
  recordingId: string;
  exchange: number;
  event: number;
}

export type Verdict = 'passed' | 'failed' | 'not-tested';
export const VERDICT_LABELS: Record<Verdict, string> = {
  passed: 'passed',
  failed: 'failed',
  'not-tested': 'not tested',
};

/** One probe on one interface. */
export interface ProbeResult {
  rule: RuleId;
  /** What must hold. */
  title: string;
  /** The interface's label. */
  on: string;
  /** Absent until the probe has ended. */
  verdict?: Verdict;
  /** What went wrong, why it was not tested, or which part of a passed probe could not be judged. */
  message?: string;
  milliseconds?: number;
  evidence?: Evidence;
}

export type Observed = 'served' | 'not-served' | 'unreachable' | 'needs-sign-in' | 'unclear' | 'not-tried';

/** One version of one binding, as declared and as observed. */
export interface GridCell {
  binding: Binding;
  version: Version;
  declared: boolean;
  url?: string;
  /** Absent until it has been tried. */
  observed?: Observed;
  detail?: string;
  evidence?: Evidence;
}

/** How each interface answered the same request. */
export interface ComparisonRow {
  request: string;
  /** By interface label. */
  answers: Record<string, string>;
  /** Bindings of one version disagree. */
  differs: boolean;
}

export interface CheckFinding extends Finding {
  /** Interface labels. A finding about the card itself has none. */
  on: string[];
  evidence?: Evidence;
}

export interface CheckReport {
  format: 1;
  agent: string;
  agentName: string;
  scope: Scope;
  status: 'running' | 'stopping' | 'finished' | 'stopped';
  /** Epoch milliseconds. */
  startedAt: number;
  milliseconds: number;
  interfaces: (Endpoint & { label: string })[];
  grid: GridCell[];
  probes: ProbeResult[];
  comparison: ComparisonRow[];
  /** Failed probes, what the rules saw in the traffic, and the card's own findings. Gravest first. */
  findings: CheckFinding[];
  /** Why an interface could not be checked. A check with any of these has not passed. */
  obstacles: string[];
  /** What was passed over, and what could not be cleaned up. */
  notes: string[];
  tasksCreated: number;
  recordingIds: string[];
}

/** A check that has found nothing yet. */
export function emptyReport(agent: string, scope: Scope, startedAt: number): CheckReport {
  return {
    format: 1,
    agent,
    agentName: agent,
    scope,
    status: 'running',
    startedAt,
    milliseconds: 0,
    interfaces: [],
    grid: [],
    probes: [],
    comparison: [],
    findings: [],
    obstacles: [],
    notes: [],
    tasksCreated: 0,
    recordingIds: [],
  };
}

export function isRunning({ status }: CheckReport): boolean {
  return status === 'running' || status === 'stopping';
}

export function tally(probes: readonly ProbeResult[]): { passed: number; failed: number; notTested: number } {
  const count = (verdict: Verdict): number => probes.filter((probe) => probe.verdict === verdict).length;
  return { passed: count('passed'), failed: count('failed'), notTested: count('not-tested') };
}

export function describeTally(probes: readonly ProbeResult[]): string {
  const { passed, failed, notTested } = tally(probes);
  return `${passed} passed, ${failed} failed, ${notTested} not tested`;
}

/** Whether the check ran to its end on every interface, and found no error. */
export function isClean({ status, obstacles, findings }: CheckReport): boolean {
  return status === 'finished' && obstacles.length === 0 && !findings.some(({ level }) => level === 'error');
}

/** Such as "2 errors, 1 warning". */
export function headline({ status, obstacles, findings }: CheckReport): string {
  const count = (level: Level): number => findings.filter((finding) => finding.level === level).length;
  const errors = count('error') > 0 ? formatCount(count('error'), 'error') : 'no errors found';
  const found = count('warning') > 0 ? `${errors}, ${formatCount(count('warning'), 'warning')}` : errors;
  if (status === 'stopped') return `Stopped early: ${found}`;
  return obstacles.length > 0 ? `Incomplete: ${found}` : found.replace(/^n/, 'N');
}

export const OBSERVED_WORDS: Record<Observed, string> = {
  served: 'served',
  'not-served': 'not served',
  unreachable: 'unreachable',
  'needs-sign-in': 'needs sign-in',
  unclear: 'unclear',
  'not-tried': 'not tried',
};

/** Such as "declared, served". */
export function describeCell({ declared, observed = 'not-tried' }: GridCell): string {
  return `${declared ? 'declared' : 'not declared'}, ${OBSERVED_WORDS[observed]}`;
}

/** The probes that were not tested, by reason, each rule once. */
export function untestedByReason(probes: readonly ProbeResult[]): [reason: string, rules: RuleId[]][] {
  const rules = new Map<string, Set<RuleId>>();
  for (const { verdict, message = '', rule } of probes) {
    if (verdict === 'not-tested') rules.getOrInsert(message, new Set()).add(rule);
  }
  return [...rules].map(([reason, ids]) => [reason, [...ids]]);
}

/** One row for each probe, with its result on each interface that it applies to. */
export function probeRows(probes: readonly ProbeResult[]): { rule: RuleId; title: string; results: ProbeResult[] }[] {
  return [...new Map(probes.map(({ rule, title }) => [rule, title]))].map(([rule, title]) => ({
    rule,
    title,
    results: probes.filter((probe) => probe.rule === rule),
  }));
}

/** The recordings that show what is wrong. */
export function evidenceIds({ findings, probes }: CheckReport): string[] {
  const shown = [...findings, ...probes.filter(({ verdict }) => verdict === 'failed')];
  return [...new Set(shown.flatMap(({ evidence }) => evidence?.recordingId ?? []))];
}
