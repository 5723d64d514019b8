import type { Diagnosis } from '../doctor/diagnosis';
import { formatCount } from '../format';
import type { State } from '../protocol/states';
import { type Endpoint, type Operation } from '../protocol/wire';
import { junitXml, type JunitCase } from '../reports/junit';
import type { Finding } from '../rules/finding';

export interface CheckResult {
  name: string;
  passed: boolean;
  expected: string;
  actual: string;
  /** The event that it judged. */
  event: number;
}

/** One column of a matrix run. */
export type Lane = Pick<Endpoint, 'binding' | 'version'>;

export interface RequestResult {
  path: string;
  name: string;
  /** The names of the folders that it is in, from the top. */
  folders: string[];
  operation?: Operation;
  /** Such as `gRPC 1.0`. Only in a matrix run. */
  lane?: string;
  /** `error`: it could not be sent, or its checks could not be made. */
  verdict: 'passed' | 'failed' | 'error' | 'skipped';
  /** Why it is an error or was skipped, with the code and details of the UserError. */
  reason?: { message: string; code?: string; details?: Record<string, string> };
  checks: CheckResult[];
  recordingId?: string;
  state?: State;
  errorName?: string;
  artifacts?: string[];
  findings?: Finding[];
  milliseconds?: number;
  /** What the doctor makes of a failure. */
  diagnosis?: Diagnosis;
  /** The file that a failure's trace was written to. */
  trace?: string;
}

export interface Difference {
  path: string;
  name: string;
  aspect: string;
  /** The lanes that gave each value. */
  values: { value: string; lanes: string[] }[];
}

const ASPECTS: Record<string, (result: RequestResult) => string | undefined> = {
  verdict: ({ verdict }) => verdict,
  state: ({ state }) => state,
  error: ({ errorName }) => errorName,
  artifacts: ({ artifacts }) => artifacts?.join(', '),
  findings: ({ findings = [] }) =>
    [...new Set(findings.filter(({ level }) => level !== 'info').map(({ rule }) => rule))].sort().join(', '),
};

/** The request at which a run is stopped is an error, so that no report of half a run is green. */
export const STOPPED = { message: 'The run was stopped before this request ended.', code: 'stopped' };

export function wasStopped({ reason }: RequestResult): boolean {
  return reason?.code === STOPPED.code;
}

export function isFailure({ verdict }: RequestResult): boolean {
  return verdict === 'failed' || verdict === 'error';
}

/** Where the lanes of a matrix run disagree. Ids, times and wording differ by nature, and are not compared. */
export function differencesIn(results: readonly RequestResult[]): Difference[] {
  const ran = results.filter((result) => result.lane && result.verdict !== 'skipped' && !wasStopped(result));
  return [...Map.groupBy(ran, ({ path }) => path)].flatMap(([path, same]) =>
    Object.entries(ASPECTS).flatMap(([aspect, read]) => {
      const values = [...Map.groupBy(same, (result) => read(result) || 'none')].map(([value, group]) => ({
        value,
        lanes: group.map(({ lane }) => lane!),
      }));
      return values.length > 1 ? { path, name: same[0]!.name, aspect, values } : [];
    }),
  );
}

export function tally(results: readonly RequestResult[]): Record<'passed' | 'failed' | 'skipped', number> {
  const skipped = results.filter(({ verdict }) => verdict === 'skipped').length;
  const failed = results.filter(isFailure).length;
  return { passed: results.length - failed - skipped, failed, skipped };
}

export function describeTally(results: readonly RequestResult[]): string {
  return Object.entries(tally(results))
    .filter(([word, count]) => count > 0 || word === 'passed')
    .map(([word, count]) => `${formatCount(count)} ${word}`)
    .join(', ');
}

export function junitReport(name: string, results: readonly RequestResult[]): string {
  const suites = Map.groupBy(results, ({ folders, lane }) =>
    [[name, ...folders].join(' / '), lane].filter(Boolean).join(' · '),
  );
  return junitXml(
    name,
    [...suites].map(([title, members]) => ({ name: title, cases: members.map(junitCase) })),
  );
}

/** What may explain a failure beyond its checks: findings that no check has named, and the likely cause. */
export function cluesOf({ verdict, checks, findings = [], diagnosis }: RequestResult): string[] {
  if (verdict !== 'failed') return [];
  const isNews = ({ level, message }: Finding): boolean =>
    level !== 'info' && !checks.some(({ passed, actual }) => !passed && actual.includes(message));
  const clues = findings.filter(isNews).map(({ level, rule, message }) => `${level} ${rule}: ${message}`);
  if (!diagnosis) return clues;
  const { title, observed, advice } = diagnosis;
  return [...clues, [`Likely cause: ${title}.`, observed, advice].filter(Boolean).join(' ')];
}

function junitCase(result: RequestResult): JunitCase {
  const { name, path, verdict, reason, checks, milliseconds, trace } = result;
  const failures = checks
    .filter(({ passed }) => !passed)
    .map((check) =>
      check.name === 'call' ? check.actual : `${check.name}: expected ${check.expected}, got ${check.actual}`,
    );
  const detail = [path, ...failures, ...cluesOf(result)].join('\n');
  const about = { message: reason?.message ?? failures[0] ?? '', detail };
  return {
    name,
    milliseconds,
    verdict: verdict === 'passed' ? undefined : { kind: verdict === 'failed' ? 'failure' : verdict, ...about },
    // The form in which Jenkins and GitLab attach a file to a case.
    output: trace && `[[ATTACHMENT|${trace}]]`,
  };
}
