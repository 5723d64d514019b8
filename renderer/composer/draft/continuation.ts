import { isInterrupted } from '../../../shared/protocol/states';
import { sendsMessage } from '../../../shared/protocol/wire';
import type { Overview, TaskHeader } from '../../../shared/recording/views';
import { taskIdKey, type Draft } from './draft';
import { paramAt, withParam } from './params';

/** What a tab remembers of its exchange with the agent. */
export interface Thread {
  recordingId?: string;
  /** The draft's agent when that recording was made. */
  agent?: string;
  /** The context of earlier recordings, kept for when the latest call failed before it named one. */
  contextId?: string;
  /** The user asked for the next message to start afresh. */
  fresh?: 'task' | 'conversation';
}

/** Where the next request goes. With a `recordingId` it joins that timeline. */
export interface Continuation {
  task?: TaskHeader;
  contextId?: string;
  recordingId?: string;
}

export function continuationOf(draft: Draft, thread: Thread, overview: Overview | undefined): Continuation {
  // Ids mean nothing to another agent.
  if (thread.agent !== draft.agent) return {};
  const task = overview?.task;
  // An imported trace or a tap is evidence: it can be carried on from, but is never added to.
  const recordingId = overview?.summary.kind === 'call' ? thread.recordingId : undefined;

  const key = taskIdKey(draft.operation);
  const namedTask = paramAt(draft, key ? [key] : ['message', 'taskId']);
  if (namedTask) return namedTask === task?.id ? { recordingId } : {};
  if (!sendsMessage(draft.operation) || paramAt(draft, ['message', 'contextId'])) return {};

  if (thread.fresh === 'conversation') return {};
  const contextId = overview?.contextId ?? thread.contextId;
  // Only a task that waits for the user takes the next message unasked (§3.4.3).
  if (task && isInterrupted(task.state) && !thread.fresh) return { task, contextId, recordingId };
  return { contextId };
}

export function withContinuation<T extends Pick<Draft, 'params'>>(request: T, { task, contextId }: Continuation): T {
  const inContext = contextId ? withParam(request, ['message', 'contextId'], contextId) : request;
  return task ? withParam(inContext, ['message', 'taskId'], task.id) : inContext;
}
