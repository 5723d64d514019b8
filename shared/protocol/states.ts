import type { TaskStatus } from './model';

export const STATES = [
  'submitted',
  'working',
  'input-required',
  'auth-required',
  'completed',
  'failed',
  'canceled',
  'rejected',
  'unknown',
] as const;
/** A task state as people write it. */
export type State = (typeof STATES)[number];

export function enumNameOf(state: State): string {
  return `TASK_STATE_${state.toUpperCase().replace('-', '_')}`;
}

const BY_ENUM_NAME = new Map<unknown, State>(STATES.map((state) => [enumNameOf(state), state]));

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
