import type { Exchange } from '../fold/exchange';
import type { Fold } from '../fold/fold';
import { isStopped } from '../protocol/states';
import { headerValue, type Operation } from '../protocol/wire';
import { summarize } from '../views/summary';
import { subjectOf, type Subject } from './call-subject';
import type { Interface } from './views';

/** Where to find an exchange's frames, and when it began. */
export interface Place {
  recordingId: string;
  exchange: number;
  segment: number;
  time: number;
}

export interface RecordedCall extends Interface, Place {
  operation: Operation;
  event: number;
  /** Epoch milliseconds, which order the calls of several recordings. */
  at: number;
  asked: Subject;
  /** The ids that its reply gave. */
  taskId?: string;
  contextId?: string;
  /** As JSON text, which keeps a large number exact between threads. */
  requestId?: string;
  /** Its client gave up waiting, so the agent's own end was never seen. */
  leftOpen: boolean;
  /** The accepted deliveries to the webhook that it registered. */
  pushes: Place[];
}

/** All that a replay needs to choose an answer. The bytes stay in the store. */
export interface ReplayScript {
  agent: string;
  agentName: string;
  title: string;
  card: string;
  calls: RecordedCall[];
}

/** A client that hangs up this soon after the last word of a task was merely quicker than the agent's own close. */
const PROMPT_HANG_UP = 1000;

export function scriptOf(fold: Fold): ReplayScript {
  const { id: recordingId, agent, agentName, startedAt, card = '{}' } = fold.info;
  const placeOf = ({ index, requestSegment, timing }: Exchange): Place => ({
    recordingId,
    exchange: index,
    segment: requestSegment,
    time: timing.start,
  });
  const pushes = new Map<string | undefined, Place[]>([...fold.pushLogs.keys()].map((id) => [id, []]));
  for (const exchange of fold.exchanges) {
    if (exchange.request.push && !exchange.refused) pushes.get(exchange.request.push.configId)!.push(placeOf(exchange));
  }
  const calls = fold.exchanges.flatMap((exchange): RecordedCall[] => {
    const { call, task, message, request, event } = exchange;
    if (!call?.operation || exchange.superseded || isRedirect(exchange)) return [];
    const { binding, version, tenant, operation, requestId } = call;
    return [
      {
        ...placeOf(exchange),
        binding,
        version,
        tenant,
        operation,
        event,
        at: startedAt + exchange.timing.start,
        asked: subjectOf(call),
        taskId: task?.id,
        contextId: task?.contextId ?? message?.contextId,
        requestId: requestId === undefined ? undefined : JSON.stringify(requestId),
        leftOpen: wasLeftOpen(exchange),
        pushes: pushes.get(request.registers) ?? [],
      },
    ];
  });
  return { agent, agentName, title: summarize(fold).title, card, calls };
}

export function interfacesOf(calls: readonly RecordedCall[]): Interface[] {
  const unique = new Map<string, Interface>();
  for (const { binding, version, tenant } of calls) unique.set(`${binding} ${version}`, { binding, version, tenant });
  return [...unique.values()];
}

/** Several recordings of one agent as one script. */
export function joinScripts(scripts: readonly ReplayScript[]): ReplayScript {
  const calls = scripts.flatMap((script) => script.calls).sort((a, b) => a.at - b.at);
  return { ...(scripts.find((script) => script.calls.length > 0) ?? scripts[0]!), calls };
}

/** Its target is in the recording too, and a client must not be sent there. */
function isRedirect({ response }: Exchange): boolean {
  return !!response && response.status >= 300 && response.status < 400 && !!headerValue(response.headers, 'location');
}

function wasLeftOpen(exchange: Exchange): boolean {
  const { closedBy, failure, state, message, timing, lastActivityAt } = exchange;
  if (exchange.open || (failure?.name === 'TimeoutError' && !failure.code)) return true;
  const finished = isStopped(state) || message !== undefined;
  return closedBy === 'user' && !(finished && timing.end! - lastActivityAt < PROMPT_HANG_UP);
}
