import type { Exchange } from '../fold/exchange';
import type { Fold } from '../fold/fold';
import { parseJson } from '../json/json';
import { isStopped } from '../protocol/states';
import type { Outcome } from '../recording/views';
import type { Finding } from '../rules/finding';

/** How the call that began with an exchange ended, its retries, polls and deliveries included. */
export function outcomeOf(fold: Fold, firstExchange: number): Outcome {
  const { calls, task, first, last } = callsFrom(fold, firstExchange);
  const { events } = fold.timeline;
  // A cut stream or a failed poll does not matter once another source has seen the task to its end.
  const overtaken = last !== first && isStopped(task?.state);
  const problem =
    first?.problem?.kind === 'error' ? first.problem : overtaken ? undefined : (first?.followProblem ?? last?.problem);
  const findings = findingsFrom(fold, first?.event ?? 0);
  const start = first?.timing.start ?? 0;
  const changes = task?.changes.filter((change) => change.event >= (first?.event ?? 0)) ?? [];
  const lastOf = (...kinds: string[]): number | undefined =>
    events.findLast((event) => event.task === task && kinds.includes(event.kind))?.index;
  return {
    ok: !problem && task?.state !== 'failed' && task?.state !== 'rejected',
    task: task?.header,
    contextId: task?.contextId ?? first?.message?.contextId,
    states: changes.map((change) => change.state),
    error: problem?.error,
    problem,
    findings,
    worstLevel: findings[0]?.level,
    firstEventAfter: first?.firstReplyAt === undefined ? undefined : first.firstReplyAt - start,
    duration: fold.duration - start,
    events: {
      request: calls[0]?.event ?? 0,
      lastStatus: lastOf('status', 'task'),
      lastArtifact: task?.artifacts.size ? lastOf('artifact', 'task') : undefined,
      last: events.length - 1,
    },
  };
}

/** The object that `--json` prints. */
export function outcomeJson(fold: Fold, firstExchange: number): string {
  const { task, first } = callsFrom(fold, firstExchange);
  const { error, findings } = outcomeOf(fold, firstExchange);
  return JSON.stringify({
    task: task?.at(Infinity),
    message: first?.message,
    result: first?.result,
    error: error && { ...error, details: error.details === undefined ? undefined : parseJson(error.details) },
    findings: findings.map(({ rule, level, message, pointer, count }) => ({ rule, level, message, pointer, count })),
  });
}

function callsFrom(
  fold: Fold,
  firstExchange: number,
): { calls: Exchange[]; first?: Exchange; last?: Exchange; task: Exchange['task'] } {
  const calls = fold.exchanges.slice(firstExchange).filter((exchange) => exchange.call && !exchange.superseded);
  const task = calls.find((exchange) => exchange.task)?.task;
  return { calls, first: calls[0], last: calls[calls.length - 1], task };
}

function findingsFrom(fold: Fold, firstEvent: number): Finding[] {
  const all = fold.findings.all();
  if (all.every((finding) => (finding.event ?? 0) >= firstEvent)) return all;
  const later = fold.timeline.events.slice(firstEvent).flatMap((event) => event.findings ?? []);
  const rules = new Set(later.map((finding) => finding.rule));
  return all.filter((finding) => rules.has(finding.rule));
}
