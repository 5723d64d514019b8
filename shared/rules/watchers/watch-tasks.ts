import type { Exchange } from '../../fold/exchange';
import type { TaskRecord } from '../../fold/task-record';
import { formatCount, formatDuration } from '../../format';
import type { SendMessageRequest, Task, TaskStatus } from '../../protocol/model';
import { isStopped, isTerminal, stateOf } from '../../protocol/states';
import { taskIdOf } from '../../protocol/task-id-of';
import type { WatcherFactory } from '../watcher';

const STALLED_MILLISECONDS = 10_000;

/** A task's identity and states across all replies, and whether a reply honours its request. */
export const watchTasks: WatcherFactory = (report, fold) => {
  /** The id of the message that created each task. */
  const creators = new Map<string, string | undefined>();

  function checkState(exchange: Exchange, known: TaskRecord | undefined, status: TaskStatus, at: string): void {
    const state = stateOf(status);
    if (status.state === 'TASK_STATE_UNSPECIFIED') {
      report('task/state-unspecified', 'The agent gives the task no definite state.', `${at}/status/state`);
    }
    if (state === 'auth-required' && !status.message?.parts?.length && known?.state !== state) {
      report(
        'auth/required-without-message',
        'The task needs authorization, but no message says for what.',
        `${at}/status`,
      );
    }
    // Only a request made after the task had ended can show that it changed. Any other may just be behind.
    const ended = isTerminal(known?.state) ? known!.changes[known!.changes.length - 1]! : undefined;
    if (
      ended &&
      state !== ended.state &&
      state !== 'unknown' &&
      exchange.lane.openedAt > ended.event &&
      exchange.call
    ) {
      report('task/left-terminal-state', `The task was ${ended.state}, and is now ${state}.`, `${at}/status/state`);
    }
  }

  function checkSent(exchange: Exchange, task: Task, at: string): void {
    const { version, operation, params } = exchange.call!;
    const { message, configuration } = params as SendMessageRequest;
    if (message?.taskId && task.id && task.id !== message.taskId) {
      report(
        'task/identity-changed',
        `A message to task ${message.taskId} was answered with task ${task.id}.`,
        `${at}/id`,
      );
    } else if (!message?.taskId && task.id) {
      if (creators.has(task.id) && creators.get(task.id) !== message?.messageId) {
        report('task/id-reused', `A new task has the id ${task.id}, which an earlier task already has.`, `${at}/id`);
      }
      creators.set(task.id, message?.messageId);
    }
    const state = stateOf(task.status);
    if (operation !== 'SendMessage' || isStopped(state) || state === 'unknown' || configuration?.returnImmediately)
      return;
    const sentence = `The call should have waited, but it returned a task that is still ${state}.`;
    // Without an explicit `blocking`, 0.3 does not say whether a call waits. Our own calls always give it.
    if (version === '1.0') report('send/returned-early', sentence, `${at}/status/state`);
    else if (configuration?.returnImmediately === false || !exchange.request.tapped) {
      report('send/blocking-ignored', sentence, `${at}/status/state`);
    }
  }

  function checkSnapshot(exchange: Exchange, known: TaskRecord | undefined, task: Task, at: string): void {
    const { call } = exchange;
    if (!call) return;
    const { id, historyLength = (call.params as SendMessageRequest).configuration?.historyLength } = call.params;
    if (call.params.message) {
      if (!exchange.task) checkSent(exchange, task, at);
    } else if (typeof id === 'string' && task.id && task.id !== id) {
      report(
        'task/identity-changed',
        `${call.operation} for task ${id} was answered with task ${task.id}.`,
        `${at}/id`,
      );
    }
    if (known?.contextId && task.contextId && task.contextId !== known.contextId) {
      const message = `The task was in context ${known.contextId}, and is now in ${task.contextId}.`;
      report('task/identity-changed', message, `${at}/contextId`);
    }
    if (call.version === '1.0' && typeof historyLength === 'number' && historyLength >= 0 && task.history) {
      const { length } = task.history;
      if (length > historyLength) {
        report(
          'history/too-long',
          `The reply has ${formatCount(length, 'message')} of history; at most ${historyLength} were asked for.`,
          `${at}/history`,
        );
      } else if (historyLength === 0)
        report('history/zero-not-omitted', 'An empty history is sent where none was asked for.', `${at}/history`);
    }
    if (call.operation === 'GetTask' && known && !isStopped(stateOf(task.status))) checkStalled(known, task);
  }

  function checkStalled(known: TaskRecord, task: Task): void {
    const since = known.changes[known.changes.length - 1];
    const unchanged = fold.duration - Math.max(since?.time ?? Infinity, lastChunkTime(known));
    if (unchanged < STALLED_MILLISECONDS || stateOf(task.status) !== known.state) return;
    if (task.status?.timestamp !== known.status?.timestamp) return;
    report(
      'task/stalled',
      `Every artifact is finished, but the task has stayed ${known.state} for ${formatDuration(unchanged)}.`,
    );
  }

  /** Infinity unless every artifact has had its last chunk. */
  function lastChunkTime(task: TaskRecord): number {
    let time = task.artifacts.size > 0 ? 0 : Infinity;
    for (const { streamed } of task.artifacts.values()) {
      const last = streamed?.finished ? fold.timeline.events[streamed.partEvents.at(-1) ?? -1] : undefined;
      time = Math.max(time, last?.time ?? Infinity);
    }
    return time;
  }

  return {
    reply(exchange, { payload, pointer }) {
      if (!payload || payload.artifactUpdate) return;
      const { task, statusUpdate, message } = payload;
      const known = fold.tasks.get(taskIdOf(payload) ?? '');
      const status = (task ?? statusUpdate)?.status;
      if (status) checkState(exchange, known, status, pointer);
      if (task) checkSnapshot(exchange, known, task, pointer);

      const asked =
        exchange.call?.version === '1.0' ? (exchange.call.params as SendMessageRequest).message?.contextId : '';
      const given = (task ?? message)?.contextId;
      if (asked && given && given !== asked && exchange.replies === 0) {
        report(
          'send/context-replaced',
          `The message was sent in context ${asked}, but the reply is in ${given}.`,
          `${pointer}/contextId`,
        );
      }
    },
  };
};
