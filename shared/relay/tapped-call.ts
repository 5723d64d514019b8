import type { Exchange } from '../fold/exchange';
import type { Fold } from '../fold/fold';
import { excerpt } from '../format';
import { headerValue } from '../protocol/wire';
import { describeParts } from '../views/describe-row';
import { messageIn, subjectOf } from './call-subject';
import type { TappedCall } from './views';

const TRACEPARENT = /^[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-/;

export function tappedCallsOf(fold: Fold): TappedCall[] {
  const calls = fold.exchanges.map((exchange) => tappedCallOf(fold, exchange));
  for (const { finding, events } of fold.timeline.runs) {
    const call = finding && finding.level !== 'info' && calls[events[0]!.exchange.index];
    if (!call) continue;
    const side = events[0]!.kind === 'request' ? 'request' : 'reply';
    const { rule, level, message } = finding;
    if (call.findings?.[side]?.level !== 'error')
      call.findings = { ...call.findings, [side]: { rule, level, message } };
  }
  return calls.flatMap((call) => call ?? []);
}

/** Undefined for an exchange that is no A2A call. */
export function tappedCallOf({ info, timeline }: Fold, exchange: Exchange): TappedCall | undefined {
  const { call, request, task, message, timing, problem, event } = exchange;
  if (!call) return undefined;
  const asked = subjectOf(call);
  const sent = messageIn(call);
  // A client without access to headers can only put it in the metadata.
  const traceparent = headerValue(request.headers, 'traceparent') ?? sent?.metadata?.traceparent;
  const [, traceId, parentId] = (typeof traceparent === 'string' && TRACEPARENT.exec(traceparent.trim())) || [];
  return {
    recordingId: info.id,
    exchange: exchange.index,
    event,
    agent: info.agent,
    agentName: info.agentName,
    binding: call.binding,
    version: call.version,
    operation: call.operation,
    text: excerpt(describeParts(timeline.events[event]!.parts), 120),
    startedAt: info.startedAt + timing.start,
    endedAt: timing.end === undefined ? undefined : info.startedAt + timing.end,
    events: exchange.replies,
    traceId,
    parentId,
    taskId: task?.id || asked.taskId,
    contextId: task?.contextId ?? message?.contextId ?? asked.contextId,
    referenceTaskIds: sent?.referenceTaskIds ?? [],
    state: exchange.state,
    outcome: outcomeOf(exchange),
    failed: problem !== undefined && problem.kind !== 'stopped',
  };
}

function outcomeOf({ problem, message, state, open }: Exchange): string | undefined {
  if (problem) return problem.error?.name ?? (problem.kind === 'stopped' ? 'client hung up' : 'closed early');
  if (open || state) return undefined;
  return message ? 'message' : 'result';
}
