import { OPERATION_INFO } from '../protocol/operations';
import { isStopped } from '../protocol/states';
import type { CallError } from '../protocol/wire';
import type { TransportFailure } from '../recording/frame';
import type { Problem } from '../recording/views';
import type { Exchange } from './exchange';

/** The failure that recovery writes into an exchange which the program's end left open. */
export const CUT_FAILURE = {
  name: 'RecordingCutError',
  message: 'The recording ends here because A2A Lens stopped while the call was open. All that had arrived is kept.',
};

/** The failure of an exchange from a HAR file that does not hold its reply. */
export const BODY_NOT_SAVED = 'BodyNotSavedError';

type Verdict = Pick<Problem, 'kind' | 'message' | 'error'>;

/** Why an exchange that has just ended did not end well. */
export function judgeEnding(exchange: Exchange): Verdict | undefined {
  const { failure, error, task, message, result, unreadable } = exchange;
  const state = exchange.state ?? task?.state;
  if (error) return { kind: 'error', message: sentenceFor(error), error };
  if (exchange.streaming && (isStopped(exchange.state) || (message && !task))) return undefined;
  if (exchange.final && task && !failure && !isStopped(state)) {
    return { kind: 'closed-early', message: `The agent marked an event as final while the task was still ${state}.` };
  }
  if (failure || exchange.closedBy === 'user') return judgeInterruption(exchange, failure);
  if (exchange.streaming && task) {
    const how = exchange.call?.binding === 'grpc' ? 'with status OK' : 'with a clean end of body';
    const during = state === 'unknown' ? 'before it gave the task a state' : `while the task was still ${state}`;
    const after = exchange.lastWords ? `after writing ${exchange.lastWords}` : how;
    return { kind: 'closed-early', message: `The agent closed the stream ${during}, ${after}.` };
  }
  const operation = exchange.call?.operation;
  if (task && operation && OPERATION_INFO[operation].streaming && !isStopped(state)) {
    return { kind: 'closed-early', message: `The agent sent one reply, not a stream, and left the task ${state}.` };
  }
  const redirected = exchange.response !== undefined && !exchange.succeeded;
  if (task || message || result !== undefined || redirected) return undefined;
  if (unreadable === undefined && !exchange.streaming && exchange.replies > 0) return undefined;
  const sentence = unreadable ?? 'The agent closed the call without sending a single event.';
  return { kind: 'no-reply', message: sentence, error: { name: 'InvalidReplyError', message: sentence } };
}

/** The verdict on a call that broke off or, without a failure, that the user stopped. */
export function judgeInterruption({ task }: Exchange, failure: TransportFailure | undefined): Verdict {
  if (failure) {
    const kind = [CUT_FAILURE.name, BODY_NOT_SAVED].includes(failure.name) ? 'cut' : 'transport';
    return { kind, message: failure.message, error: { name: failure.name, message: failure.message } };
  }
  const where = task ? `The task was still ${task.state}, and was not cancelled.` : 'The agent had not answered.';
  return { kind: 'stopped', message: `The call was stopped from this side. ${where}` };
}

function sentenceFor({ name, message, retryAfter }: CallError): string {
  const wait = retryAfter && (/^\d+$/.test(retryAfter) ? ` Retry after ${retryAfter} s.` : ` Retry at ${retryAfter}.`);
  return `${name}: ${message}${wait && !message.endsWith('.') ? '.' : ''}${wait ?? ''}`;
}
