import type { TaskStatus } from '../protocol/model';
import { STATES, type State } from '../recording/views';

const BY_ENUM_NAME = new Map<unknown, State>(
  STATES.map((state) => [`TASK_STATE_${state.toUpperCase().replace('-', '_')}`, state]),
);

export function stateOf(status: TaskStatus | undefined): State {
  return BY_ENUM_NAME.get(status?.state) ?? 'unknown';
}

/** §4.1.3: a task never leaves these. */
export function isTerminal(state: State | undefined): boolean {
  return state === 'completed' || state === 'failed' || state === 'canceled' || state === 'rejected';
}

/** The task waits for the client. */
export function isInterrupted(state: State | undefined): boolean {
  return state === 'input-required' || state === 'auth-required';
}

/** Nothing more will happen unless the client acts. */
export function isStopped(state: State | undefined): boolean {
  return isTerminal(state) || isInterrupted(state);
}
