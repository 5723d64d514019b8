import type { Exchange } from '../../fold/exchange';
import { formatDuration } from '../../format';
import { STREAM_GRACE_MILLISECONDS } from '../../limits';
import type { SendMessageRequest } from '../../protocol/model';
import type { Reply } from '../../protocol/read-reply';
import { isStopped, isTerminal } from '../../protocol/states';
import type { WatcherFactory } from '../watcher';

interface StreamSoFar {
  payloads: number;
  /** A Task that is not the first event. It may be a closing snapshot (§11.7), unless more follows. */
  laterTask?: string;
  final: boolean;
  timestamp?: string;
  lastPayloadAt: number;
}

/** The shape of one stream: how it opens, what may follow what, and how it ends. */
export const watchStreams: WatcherFactory = (report, fold) => {
  const streams = new Map<Exchange, StreamSoFar>();

  function checkOpening({ call }: Exchange, { payload, pointer }: Reply): void {
    if (call?.version !== '1.0' || payload!.task) return;
    const found = payload!.message ? 'a Message' : payload!.statusUpdate ? 'a status update' : 'an artifact update';
    if (call.operation === 'SubscribeToTask') {
      report('subscribe/first-event', `The subscription opens with ${found}, not with the Task.`, pointer);
    } else if ((call.params as SendMessageRequest).message?.taskId && !payload!.message) {
      report(
        'stream/first-event',
        `The stream that continues the task opens with ${found}, not with the Task.`,
        pointer,
        'warning',
      );
    } else if (!payload!.message) {
      report('stream/first-event', `The stream opens with ${found}, not with a Task.`, pointer);
    }
  }

  function checkSequel(exchange: Exchange, stream: StreamSoFar, { payload, pointer }: Reply): void {
    const { call, task, state, message } = exchange;
    const modern = call?.version === '1.0';
    if (stream.laterTask !== undefined && modern && !isTerminal(state)) {
      report('stream/repeated-task', 'The Task was sent again in the middle of its stream.', stream.laterTask);
    }
    stream.laterTask = payload!.task && task ? pointer : undefined;
    if (isTerminal(state) && !payload!.task) {
      report(
        'stream/event-after-terminal',
        `An event follows the ${state} status.`,
        '',
        modern || stream.final ? undefined : 'warning',
      );
    } else if (stream.final && !modern)
      report('stream/event-after-final', 'An event follows the one marked final.', '');
    else if (modern && message && !task) {
      report('stream/event-after-message', 'An event follows the Message that opened the stream.', '');
    } else if (payload!.message && task) {
      report(
        'stream/message-in-task-stream',
        'A bare Message arrived in a stream that opened with a Task.',
        pointer,
        modern ? undefined : 'warning',
      );
    }
  }

  function checkIds({ task }: Exchange, { payload, pointer }: Reply): void {
    const update = payload!.artifactUpdate ?? payload!.statusUpdate;
    if (!task || !update) return;
    if (update.taskId && update.taskId !== task.id) {
      report(
        'stream/foreign-ids',
        `An event names task ${update.taskId} in the stream of task ${task.id}.`,
        `${pointer}/taskId`,
      );
    } else if (update.contextId && task.contextId && update.contextId !== task.contextId) {
      const message = `An event names context ${update.contextId}, but its task is in ${task.contextId}.`;
      report('stream/foreign-ids', message, `${pointer}/contextId`);
    }
  }

  function checkOrder({ call }: Exchange, stream: StreamSoFar, { payload, pointer }: Reply): void {
    const timestamp = payload!.statusUpdate?.status?.timestamp;
    if (!timestamp || timestamp === stream.timestamp) return;
    const back = Date.parse(stream.timestamp ?? '') - Date.parse(timestamp);
    stream.timestamp = timestamp;
    // A timestamp without a fraction may have been rounded down.
    if (call?.version === '1.0' && back > (timestamp.includes('.') ? 0 : 1000)) {
      const message = `A status is dated ${formatDuration(back)} before the one that came ahead of it.`;
      report('stream/out-of-order', message, `${pointer}/status/timestamp`);
    }
  }

  return {
    reply(exchange, reply) {
      if (!exchange.streaming || !reply.payload) return;
      let stream = streams.get(exchange);
      if (!stream) streams.set(exchange, (stream = { payloads: 0, final: false, lastPayloadAt: 0 }));
      // After an unreadable event, the Task may well have been that event.
      if (exchange.replies === 0) checkOpening(exchange, reply);
      else if (stream.payloads > 0) checkSequel(exchange, stream, reply);
      checkIds(exchange, reply);
      checkOrder(exchange, stream, reply);
      stream.payloads++;
      stream.final ||= reply.final === true;
      stream.lastPayloadAt = fold.duration;
    },

    end(exchange) {
      const { call, problem, state, task, message, closedBy, replies } = exchange;
      const stream = streams.get(exchange);
      streams.delete(exchange);
      if (!exchange.streaming || !call || exchange.error) return;
      if (problem?.kind === 'closed-early') {
        // An event that the end cut in half has a finding for the same cause.
        if (!exchange.unreadable?.startsWith('The stream ended')) report('stream/closed-early', problem.message);
        return;
      }
      if (!stream) {
        if (closedBy !== 'peer' || replies > 0 || call.version !== '1.0') return;
        const rule = call.operation === 'SubscribeToTask' ? 'subscribe/first-event' : 'stream/first-event';
        return report(rule, 'The stream closed without a single event.');
      }
      const waited = fold.duration - stream.lastPayloadAt;
      if (call.version === '0.3') {
        if (closedBy === 'peer' && isStopped(state) && !stream.final && stream.payloads > 1) {
          report('stream/final-missing', `The stream ended at ${state} without an event marked final.`);
        }
      } else if (waited >= STREAM_GRACE_MILLISECONDS && (isTerminal(state) || (message && !task))) {
        const open = `The stream was still open ${formatDuration(waited)} after`;
        if (task) report('stream/not-closed', `${open} the task was ${state}.`);
        else report('stream/event-after-message', `${open} its Message.`);
      }
    },
  };
};
