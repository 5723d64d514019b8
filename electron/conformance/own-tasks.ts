import { randomUUID } from 'node:crypto';
import { DEFAULT_PROMPT } from '../../shared/conformance/check-report';
import type { JsonObject } from '../../shared/json/json';
import { isStopped, isTerminal, type State } from '../../shared/protocol/states';
import type { Operation } from '../../shared/protocol/wire';
import { succeeded } from './answers';
import type { Answer } from './conformance-jobs';
import { need, type OwnTask } from './probe';
import type { Changes, Trial } from './trial';

type Prompt = 'long' | 'input' | 'auth';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const WANTED: Record<Prompt, string> = {
  long: 'starts a long task',
  input: 'makes the agent ask for input',
  auth: 'makes the agent ask for authorization',
};
const POLL_PAUSE = { first: 30, growth: 2, longest: 1000 };

/** The params of a message that returns at once, so that its task is known and can be cleaned up. */
export function messageParams({ check }: Trial, members: JsonObject = {}, text?: string): JsonObject {
  const parts = [{ text: text ?? (check.request.prompts?.ordinary || DEFAULT_PROMPT) }];
  return { message: { parts, ...members }, configuration: { returnImmediately: true } };
}

/** Only where the ordinary message has worked does the fate of a changed one mean anything. */
export function needMessages({ target }: Trial): void {
  need(target.takesMessages, 'The agent did not take the ordinary message.');
}

/** For the probes that are about SendMessage itself. */
export function needSendMessage(trial: Trial): void {
  needMessages(trial);
  need(!trial.target.streamsOnly, 'The agent takes messages only as streams.');
}

export function sendOperation({ target }: Trial): Operation {
  return target.streamsOnly ? 'SendStreamingMessage' : 'SendMessage';
}

/**
 * Follows a stream until its task stops or time is up, since the agent may have no GetTask. The stream is then left
 * open, since closing it may end the task.
 */
export async function streamMessage(
  trial: Trial,
  { message }: JsonObject,
  changes?: Changes,
  milliseconds = trial.check.timing.events,
): Promise<Answer> {
  const stream = await trial.start('SendStreamingMessage', { message }, changes);
  await trial.firstEvent(stream);
  await trial.until(async () => {
    const { open, task } = await stream.read();
    return !open || !task || isStopped(task.state);
  }, milliseconds);
  trial.signal.throwIfAborted();
  return stream.read();
}

/** Sends a message by the operation that works here. A stream is followed for `milliseconds`. */
export function sendParams(
  trial: Trial,
  params: JsonObject,
  changes?: Changes,
  milliseconds?: number,
): Promise<Answer> {
  needMessages(trial);
  if (trial.target.streamsOnly) return streamMessage(trial, params, changes, milliseconds);
  return trial.call('SendMessage', params, changes);
}

export function send(trial: Trial, members?: JsonObject, changes?: Changes): Promise<Answer> {
  return sendParams(trial, messageParams(trial, members), changes);
}

export function promptFor({ check, target }: Trial, prompt: Prompt): string {
  const { prompts = {} } = check.request;
  const text = prompts[prompt] || (prompt === 'input' && target.asksForInput && (prompts.ordinary || DEFAULT_PROMPT));
  need(text, `It needs a message that ${WANTED[prompt]}.`);
  return text;
}

/** An id that names no task. It is random, so that it can never be someone else's, and shaped like the agent's own. */
export function inventedId({ target: { finished } }: Trial): string {
  const own = typeof finished === 'object' && UUID.test(finished.id) ? finished.id : undefined;
  return own?.replace(UUID, randomUUID()) ?? randomUUID();
}

/** §3.3.2 lets an agent refuse an id of the wrong form as invalid. */
export function mayBeMisshapen({ target: { finished } }: Trial, { error }: Answer): boolean {
  return error?.name === 'InvalidParamsError' && !(typeof finished === 'object' && UUID.test(finished.id));
}

export async function currentState(trial: Trial, task: OwnTask, changes?: Changes): Promise<OwnTask> {
  const { task: now } = succeeded('GetTask', await trial.call('GetTask', { id: task.id }, changes));
  return { ...task, state: now?.state ?? 'unknown' };
}

/** Polls until the task reaches a state, or time is up. */
export async function settle(
  trial: Trial,
  task: OwnTask,
  milliseconds = Infinity,
  reached: (state: State) => boolean = isStopped,
  changes?: Changes,
): Promise<OwnTask> {
  const end = performance.now() + milliseconds;
  for (let pause = POLL_PAUSE.first; !reached(task.state) && performance.now() < end;) {
    await trial.pause(Math.min(pause, Math.max(0, end - performance.now())));
    task = await currentState(trial, task, changes);
    pause = Math.min(pause * POLL_PAUSE.growth, POLL_PAUSE.longest);
  }
  return task;
}

export async function cancel(trial: Trial, task: OwnTask): Promise<OwnTask> {
  const answer = succeeded('CancelTask', await trial.call('CancelTask', { id: task.id }));
  return settle(trial, { ...task, state: answer.task?.state ?? task.state }, trial.check.timing.moment, isTerminal);
}

/** The task of the ordinary message, seen to be still there and still finished. */
export async function finishedTask(trial: Trial): Promise<OwnTask> {
  const { finished = 'The agent did not take the ordinary message.' } = trial.target;
  need(typeof finished === 'object', finished as string);
  const task = await currentState(trial, finished);
  need(isTerminal(task.state), `The finished task has become ${task.state}.`);
  return task;
}

/** A new task that is at work, or that waits for input or authorization. */
export async function startTask(trial: Trial, prompt: Prompt): Promise<OwnTask> {
  const text = promptFor(trial, prompt);
  need(
    prompt !== 'long' || !trial.target.blocks,
    'The agent ignores returnImmediately, so no running task is at hand.',
  );
  const sent = await sendParams(trial, messageParams(trial, {}, text), {}, prompt === 'long' ? 0 : Infinity);
  const { task } = succeeded('The message', sent);
  need(task, `The message that ${WANTED[prompt]} got a direct reply and no task.`);
  const settled = prompt === 'long' ? task : await settle(trial, task);
  const fits = prompt === 'long' ? !isStopped(settled.state) : settled.state === `${prompt}-required`;
  need(fits, `The message that ${WANTED[prompt]} led to ${settled.state} instead.`);
  return settled;
}

/** The kinds of unfinished task that can be had here, the steadier first. */
export function liveKinds({ check: { request }, target }: Trial): ('input' | 'long')[] {
  return [
    ...(request.prompts?.input || target.asksForInput ? (['input'] as const) : []),
    ...(request.prompts?.long && !target.blocks ? (['long'] as const) : []),
  ];
}

export const NO_LIVE_TASK = 'It needs a message that starts a long task or makes the agent ask for input.';

export function liveTask(trial: Trial, preferred: 'input' | 'long' = 'input'): Promise<OwnTask> {
  const kinds = liveKinds(trial);
  need(kinds[0], NO_LIVE_TASK);
  return startTask(trial, kinds.includes(preferred) ? preferred : kinds[0]);
}

/** Whether the agent went on to work with a message, rather than end its task as failed or rejected. */
export async function wasTakenUp(trial: Trial, { task }: Answer): Promise<boolean> {
  const state = task && (await settle(trial, task, trial.check.timing.moment)).state;
  return state !== 'failed' && state !== 'rejected';
}
