import type { Fold } from '../fold/fold';
import { excerpt } from '../format';
import type { Finding, Level } from '../rules/finding';
import type { Overview, RecordingSummary } from '../recording/views';
import { describeParts } from './describe-row';

const MAX_SPANS = 200;
const SEARCHED_TURNS = 20;

export function summarize(fold: Fold, pinned = false, findings = fold.findings.all()): RecordingSummary {
  const { card: _card, ...info } = fold.info;
  const first = fold.exchanges.find((exchange) => exchange.call);
  const count = (level: Level): number => findings.filter((finding: Finding) => finding.level === level).length;
  return {
    ...info,
    title: info.title ?? titleOf(fold),
    operation: first?.call?.operation,
    binding: first?.call?.binding,
    version: first?.call?.version,
    state: fold.task?.state,
    errorName: fold.problem?.error?.name,
    events: fold.timeline.payloadCount,
    errors: count('error'),
    warnings: count('warning'),
    bytes: fold.bytes,
    status: fold.openExchanges.size > 0 ? 'live' : fold.cut ? 'cut' : 'done',
    pinned,
  };
}

export function overviewOf(fold: Fold, pinned: boolean): Overview {
  const { timeline, task } = fold;
  const findings = fold.findings.all();
  const answered = fold.exchanges.find((exchange) => exchange.firstReplyAt !== undefined);
  return {
    summary: summarize(fold, pinned, findings),
    task: task?.header,
    contextId: fold.contextId,
    taskCount: fold.tasks.size,
    artifactCount: fold.artifacts.length,
    findingCount: findings.length,
    openExchanges: fold.openExchanges.size,
    problem: fold.problem,
    firstEventAt: answered?.firstReplyAt,
    duration: fold.duration,
    longestGap: fold.longestGap,
    spans: (task?.changes ?? []).slice(-MAX_SPANS).map(({ state, time, event }) => ({ state, from: time, event })),
    ticks: timeline.ticks,
    tickWidth: timeline.tickWidth,
    counts: timeline.counts,
  };
}

/** What a search of history looks through: names, ids, rules and the start of the first turns. */
export function searchTextOf(fold: Fold, summary: RecordingSummary): string {
  const turns = fold.conversation.turns.slice(0, SEARCHED_TURNS).map(({ artifact, run, parts }) => {
    const said = artifact?.shown.parts ?? run?.events.slice(0, 100).flatMap((event) => event.parts) ?? parts ?? [];
    return `${artifact?.shown.header.name ?? ''} ${describeParts(said)}`;
  });
  const rules = fold.findings.rules();
  const { title, agent, agentName, operation, errorName } = summary;
  const ids = [fold.contextId, ...[...fold.tasks.keys()].slice(0, SEARCHED_TURNS)];
  return [title, agent, agentName, operation, errorName, ...ids, ...rules, ...turns].join('\n').toLowerCase();
}

function titleOf(fold: Fold): string {
  const first = fold.exchanges.find((exchange) => exchange.call) ?? fold.exchanges[0];
  if (!first) return '';
  const { operation, params } = first.call ?? {};
  const id = params?.id ?? params?.taskId;
  const said = describeParts(fold.timeline.events[first.event]!.parts);
  const named = operation && (typeof id === 'string' ? `${operation} ${id}` : operation);
  return excerpt(said || named || `${first.request.method} ${first.request.url}`, 120);
}
