import { Validator, type Schema } from '@cfworker/json-schema';
import { jsonpath } from 'json-p3';
import { excerpt, formatDuration } from '../format';
import { ExactNumber, parseJson, type Json, type JsonObject } from '../json/json';
import type { Message, Part, Task } from '../protocol/model';
import { essenceOf } from '../protocol/wire';
import type { Outcome } from '../recording/views';
import { messageOf } from '../user-error';
import type { Expectations } from './file-schemas';
import type { CheckResult } from './run-results';
import { sameJson } from './same-json';

export interface Checked {
  checks: CheckResult[];
  /** Undefined where a path found nothing, so that no later request uses an older value. */
  captured: Map<string, Json | undefined>;
  artifacts: string[];
}

export interface CheckInput {
  outcome: Outcome;
  /** The object that `--json` prints. */
  json: string;
  /** With its variables filled in and its schema file read. */
  expect: Expectations;
  capture: Record<string, string>;
  /** The request hangs up by design. */
  hangsUp?: boolean;
  /** Runs a pattern, path or schema of the collection, and throws if it takes too long. */
  bounded<Result>(work: () => Result): Result;
}

type Verdict = [passed: boolean, actual: string];
const SHOWN = 400;

/** Makes a request's checks and captures. */
export function runChecks({ outcome, json, expect, capture, hangsUp, bounded }: CheckInput): Checked {
  const { task: header, states, error, problem, events, findings, duration, firstEventAfter } = outcome;
  const plain = JSON.parse(json) as { task?: Task; message?: Message };
  const artifacts = plain.task?.artifacts ?? [];
  const groups = partGroups(plain);
  const text = groups.flatMap((parts) => parts.map((part) => part.text ?? '').join('') || []).join('\n');
  const [atStatus, atContent] = [events.lastStatus, events.lastArtifact ?? events.lastStatus];
  const ending = header?.state ?? problem?.message ?? 'a reply without a task';

  let exact: Json | undefined;
  // The library compares plain numbers, so it finds the place and the exact JSON gives the value.
  const find = (path: string): Json[] =>
    bounded(() => jsonpath.query(path, plain as never).locations()).map((location) =>
      location.reduce((value, key) => (value as JsonObject)[key]!, (exact ??= parseJson(json))),
    );

  const checks: CheckResult[] = [];
  function check(name: string, expected: string, event: number | undefined, judge: () => Verdict): void {
    const result = { name, expected: excerpt(expected, SHOWN), event: event ?? events.last };
    try {
      const [passed, actual] = judge();
      checks.push({ ...result, passed, actual: excerpt(actual, SHOWN) });
    } catch (failure) {
      checks.push({ ...result, passed: false, actual: excerpt(messageOf(failure), SHOWN) });
    }
  }

  const failedTask = header?.state === 'failed' || header?.state === 'rejected';
  if (expect.error !== undefined) {
    const bare = (name = ''): string => name.toLowerCase().replace(/error$/, '');
    check('error', expect.error, problem?.event, () => [
      !!error && (bare(error.name) === bare(expect.error) || String(error.code) === expect.error),
      error ? `${error.name}: ${error.message}` : (problem?.message ?? 'no error'),
    ]);
  } else if (problem && !(hangsUp && problem.kind === 'stopped')) {
    check('call', 'a reply', problem.event, () => [false, problem.message]);
  } else if (failedTask && !expect.state && !expect.states) {
    check('state', 'neither failed nor rejected', atStatus, () => [false, `${ending}: ${header.statusText}`]);
  }
  if (expect.state) check('state', expect.state, atStatus, () => [header?.state === expect.state, ending]);
  if (expect.states) {
    const [expected, actual] = [expect.states.join(' → '), states.join(' → ')];
    check('states', expected, atStatus, () => [actual === expected, actual || ending]);
  }
  for (const wanted of expect.textContains ?? []) {
    check('text contains', wanted, atContent, () => [text.normalize().includes(wanted.normalize()), text || 'no text']);
  }
  for (const pattern of expect.textMatches ?? []) {
    check('text matches', pattern, atContent, () => [
      bounded(() => new RegExp(...splitPattern(pattern)).test(text)),
      text || 'no text',
    ]);
  }

  const described = artifacts.map(({ name, parts = [] }) => ({ name, parts, types: [...new Set(parts.map(typeOf))] }));
  const labels = described.map(({ name = 'unnamed', types }) => `${name} (${types.join(', ')})`);
  for (const { name, mediaType } of expect.artifact ?? []) {
    const fits = (one: (typeof described)[number]): boolean =>
      (name === undefined || one.name === name || one.parts.some(({ filename }) => filename === name)) &&
      (mediaType === undefined || one.types.includes(essenceOf(mediaType)));
    const expected = `${name ?? 'any name'}${mediaType ? ` (${mediaType})` : ''}`;
    check('artifact', expected, atContent, () => [described.some(fits), labels.join(', ') || 'no artifact']);
  }
  for (const [path, value] of Object.entries(expect.values ?? {})) {
    check(path, JSON.stringify(value), atContent, () => {
      const found = find(path);
      if (found.length === 0) return [sameJson(value, []) && !jsonpath.compile(path).singularQuery(), 'nothing there'];
      const several = found.length > 1 || (Array.isArray(value) && !Array.isArray(found[0]) && /\*|\?|\.\./.test(path));
      const actual = several ? found : found[0];
      return [sameJson(actual, value, sameValue), JSON.stringify(actual)];
    });
  }
  if (expect.dataSchema !== undefined) {
    const schema = JSON.stringify(expect.dataSchema);
    check('data schema', schema, atContent, () => {
      if (typeof expect.dataSchema === 'string') return [false, 'a file can be named only in a collection'];
      const data = groups.flat().filter((part) => part.data !== undefined);
      const results = bounded(() => {
        const validator = new Validator(JSON.parse(schema) as Schema);
        return data.map((part) => validator.validate(part.data));
      });
      if (results.some(({ valid }) => valid)) return [true, 'a data part fits'];
      const cause = results[0]?.errors.at(-1);
      return [false, cause ? `at ${cause.instanceLocation.slice(1) || '/'}: ${cause.error}` : 'no data part'];
    });
  }
  for (const [name, limit, taken] of [
    ['first event', expect.maxFirstEventMs, firstEventAfter],
    ['duration', expect.maxDurationMs, duration],
  ] as const) {
    if (limit === undefined) continue;
    check(name, `within ${formatDuration(limit)}`, undefined, () =>
      taken === undefined ? [false, 'no event'] : [taken <= limit, formatDuration(taken)],
    );
  }
  if (expect.noErrorFindings) {
    const errors = findings.filter(({ level }) => level === 'error');
    const actual = errors.map(({ rule, message }) => `${rule}: ${message}`).join(' ');
    check('findings', 'no errors', errors[0]?.event, () => [errors.length === 0, actual || 'no errors']);
  }

  const captured = new Map<string, Json | undefined>();
  for (const [name, path] of Object.entries(capture)) {
    captured.set(name, undefined);
    check(`capture ${name}`, `a value at ${path}`, undefined, () => {
      const [value] = find(path);
      captured.set(name, value);
      return value === undefined ? [false, 'nothing there'] : [true, JSON.stringify(value)];
    });
  }
  return { checks, captured, artifacts: labels };
}

/** A regular expression is written bare, or as `/source/flags`. */
export function splitPattern(pattern: string): [source: string, flags: string] {
  const [, source = pattern, flags = ''] = /^\/(.+)\/([imsu]*)$/s.exec(pattern) ?? [];
  return [source, flags];
}

/** What the agent said, by artifact and message. The user's own words never count. */
function partGroups({ task, message }: { task?: Task; message?: Message }): Part[][] {
  const holders = [...(task?.artifacts ?? []), task?.status?.message, message].filter((holder) => holder !== undefined);
  const history = task?.history ?? [];
  const latest = history.slice(history.findLastIndex(({ role }) => role !== 'ROLE_AGENT') + 1);
  return (holders.length > 0 ? holders : latest).map(({ parts = [] }) => parts);
}

function typeOf({ mediaType, text, data }: Part): string {
  if (mediaType) return essenceOf(mediaType);
  return text === undefined ? (data === undefined ? 'application/octet-stream' : 'application/json') : 'text/plain';
}

/** 12.50 equals 12.5, but two integers that one double would stand for do not equal each other. */
function sameValue(a: unknown, b: unknown): boolean {
  if (![a, b].every((value) => typeof value === 'number' || value instanceof ExactNumber)) return a === b;
  const integers = [a, b].every((value) => /^-?\d+$/.test(String(value)));
  return integers ? BigInt(String(a)) === BigInt(String(b)) : Number(a) === Number(b);
}
