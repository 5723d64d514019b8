import { isStopped } from '../protocol/states';
import { sendsMessage } from '../protocol/wire';
import type { LinkedCall, Sequence, TappedCall } from './views';

/**
 * Orders the calls of several taps into one diagram. A tap sees who is called but not who calls, so a call is put
 * down to a tapped agent that was then at work on a call with the same trace id, context id or task id.
 */
export function sequenceOf(given: readonly TappedCall[], truncated: boolean): Sequence {
  const lanes = [{ agent: '', name: 'Client' }];
  const calls: LinkedCall[] = [];
  const callers = new Map<LinkedCall, LinkedCall | undefined>();
  const firstOfTask = new Map<string, LinkedCall>();
  const workingOn = new Map<string, Set<LinkedCall>>();

  for (const tapped of given.toSorted((a, b) => a.startedAt - b.startedAt)) {
    let to = lanes.findIndex(({ agent }, lane) => lane > 0 && agent === tapped.agent);
    if (to < 0) to = lanes.push({ agent: tapped.agent, name: tapped.agentName }) - 1;
    const ids = idsOf(tapped);
    const related = new Set(ids.flatMap((id) => [...(workingOn.get(id) ?? [])]));
    const busy = [...related].filter((other) => other.to !== to && wasAtWork(other, tapped.startedAt));
    // Whoever started a task is the one who follows it.
    const task = tapped.taskId && `${to} ${tapped.taskId}`;
    const first = task ? firstOfTask.get(task) : undefined;
    const { caller, guessed } = first
      ? { caller: callers.get(first), guessed: first.guessed }
      : choose(tapped, busy, callers);
    const call = { ...tapped, to, from: caller?.to ?? 0, cause: caller && calls.lastIndexOf(caller), guessed };
    calls.push(call);
    callers.set(call, caller);
    if (task && !first) firstOfTask.set(task, call);
    if (sendsMessage(call.operation)) for (const id of ids) workingOn.getOrInsert(id, new Set()).add(call);
  }

  const arrows = calls
    .flatMap(({ startedAt, endedAt }, call) => [
      { call, reply: false, at: startedAt },
      ...(endedAt === undefined ? [] : [{ call, reply: true, at: endedAt }]),
    ])
    .sort((a, b) => a.at - b.at)
    .map(({ call, reply }) => ({ call, reply }));
  return { lanes, calls, arrows, truncated };
}

/** The calls that carry an id, with the other calls about their tasks and all that those set off in other agents. */
export function relatedTo(id: string, calls: readonly LinkedCall[]): Set<LinkedCall> {
  const related = new Set<LinkedCall>();
  const tasks = new Set<string | undefined>();
  for (const call of calls) {
    const task = call.taskId && `${call.to} ${call.taskId}`;
    const caused = call.cause !== undefined && related.has(calls[call.cause]!);
    if (!caused && !idsOf(call).includes(id) && !tasks.has(task)) continue;
    related.add(call);
    if (task) tasks.add(task);
  }
  return related;
}

function idsOf({ traceId, contextId, taskId, referenceTaskIds }: TappedCall): string[] {
  return [traceId, contextId, taskId, ...referenceTaskIds].flatMap((id) => id || []);
}

/** An agent that has answered with an unfinished task is still at work. */
function wasAtWork({ endedAt, state, failed }: TappedCall, at: number): boolean {
  return endedAt === undefined || endedAt > at || (state !== undefined && !isStopped(state) && !failed);
}

function choose(
  call: TappedCall,
  busy: LinkedCall[],
  callers: Map<LinkedCall, LinkedCall | undefined>,
): { caller?: LinkedCall; guessed: boolean } {
  // Calls under one parent span were made side by side, unless that span is merely handed on from agent to agent.
  const isSibling = (other: LinkedCall): boolean =>
    call.parentId !== undefined &&
    other.parentId === call.parentId &&
    (callers.get(other)?.parentId ?? call.parentId) !== call.parentId;
  const named = busy.filter(({ taskId }) => taskId && call.referenceTaskIds.includes(taskId));
  const likely = (named.length > 0 ? named : busy.filter((other) => !isSibling(other))).toSorted(
    (a, b) => a.startedAt - b.startedAt,
  );
  return { caller: likely.at(-1), guessed: new Set(likely.map(({ to }) => to)).size > 1 };
}
