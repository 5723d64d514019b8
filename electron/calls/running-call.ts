import { setTimeout as sleep } from 'node:timers/promises';
import { isJsonObject } from '../../shared/json/json';
import { retryReason } from '../../shared/protocol/encode-request';
import { isStopped, isTerminal, type State } from '../../shared/protocol/states';
import type { CallError } from '../../shared/protocol/wire';
import { messageOf } from '../../shared/user-error';
import type { Hook } from '../push/hook';
import type { ExchangeWriter } from '../recorder/exchange-writer';
import type { RecordingWriter } from '../recorder/recording-writer';
import { timerDelay } from '../system/time-limit';
import { sendRecorded, type RecordedSend } from '../transports/send-recorded';
import type { CallPlan, Step } from './call-plan';
import { lingeringWatch } from './lingering-watch';

const POLL_PAUSE = { first: 100, growth: 1.4, longest: 2000 };
/** The pauses after each failed poll in a row. Together they outlast the restart of a small server. */
const FAILED_POLL_PAUSES = [200, 800, 2000];
/** A continued task may still show its old question for a moment, so that many polls look past it. */
const POLLS_PAST_OLD_STATE = 4;
/** How long silence from the agent's webhook is borne before GetTask is asked: while active, and once stopped. */
const PUSH_PATIENCE = { active: 5000, stopped: 1500 };

/** Sends a call's request, then follows its task as asked. */
export class RunningCall {
  /** The index of the call's first exchange. Resolves once that request is committed. */
  readonly started: Promise<number>;
  /** Resolves once all of the call is committed. Rejects only when storing fails. */
  readonly done: Promise<void>;
  private readonly begun = Promise.withResolvers<number>();
  private registering: Promise<unknown> | undefined;

  constructor(
    private readonly plan: CallPlan,
    private readonly writer: RecordingWriter,
    private signal: AbortSignal,
    first: { step: Step; send: RecordedSend },
    private readonly hook: Hook | undefined,
  ) {
    const begun = this.begun.promise;
    this.done = this.run(first.step, first.send).finally(() => writer.flush());
    this.started = Promise.race([begun, this.done.then(() => begun)]).then((index) => writer.flush().then(() => index));
  }

  private async run(step: Step, send: RecordedSend): Promise<void> {
    const { request } = this.plan;
    const exchange = await this.send(step, send, (current) => {
      this.begun.resolve(current.index);
      const hangUpOnLingering = lingeringWatch(current, this.plan);
      current.onProgress = (progress) => {
        hangUpOnLingering(progress);
        if (progress.task) this.register(progress.task.id, step);
        if (progress.replies >= (request.disconnectAfter ?? Infinity)) current.abort();
      };
    });
    const by = this.hook ? 'push' : request.follow === 'poll' || shouldHaveWaited(this.plan) ? 'poll' : undefined;
    const { task, error, resultId } = exchange.progress ?? {};
    const taskId = task?.id ?? step.params.taskId;
    if (error && step.registers) return this.hook?.discard();
    if (step.operation === 'DeleteTaskPushNotificationConfig' && !error && exchange.response && !exchange.failure)
      await this.plan.core.webhook.forget(this.plan.agent.address, step.params);
    if (resultId) await this.hook?.note({ configId: resultId });
    if (!by || error || typeof taskId !== 'string' || this.signal.aborted) return;
    if (exchange.signal.aborted && request.disconnectAfter === undefined && !isStopped(task?.state)) return;
    if (
      by === 'poll' &&
      isStopped(task?.state) &&
      (isTerminal(task?.state) || !this.plan.continuesTask || !request.follow)
    )
      return;

    const following = this.writer.follow(exchange.index, by);
    following.abortOn(this.signal);
    this.signal = AbortSignal.any([this.signal, following.signal]);
    try {
      if (taskId === '') throw new Error('The task has no id, so it cannot be followed.');
      this.register(taskId, step);
      if (this.hook) await this.awaitPushes(this.hook, taskId, isStopped(task?.state));
      else await this.poll(taskId, isStopped(task?.state) ? POLLS_PAST_OLD_STATE : 0);
      following.close();
    } catch (failure) {
      following.abort({ name: 'FollowError', message: messageOf(failure) });
    }
  }

  /** Sends a step, and once more in its other form where the specification and the SDKs disagree on the form. */
  private async send(
    step: Step,
    prepared?: RecordedSend,
    onExchange?: (exchange: ExchangeWriter) => void,
  ): Promise<ExchangeWriter> {
    const { plan, writer } = this;
    const send = prepared ?? (await plan.prepare(step, writer, this.signal));
    const { exchange, response } = await sendRecorded(writer, { ...send, onExchange });
    await writer.flush();
    const error = exchange.progress?.error;
    if (!error || !response || step.retry || step.wire || this.signal.aborted) return exchange;
    const retry = retryReason(plan.endpoint, step.operation, response.status, error);
    return retry ? this.send({ ...step, retry }, undefined, onExchange) : exchange;
  }

  /** Tells the receiver its task, and the agent the receiver, unless the first request has done that. */
  private register(taskId: string, first: Step): void {
    const { hook } = this;
    if (!hook || this.registering) return;
    const create = async (): Promise<void> => {
      const params = { taskId, ...hook.config };
      const step: Step = { operation: 'CreateTaskPushNotificationConfig', params, registers: hook.id };
      const { error, resultId } = (await this.send(step)).progress ?? {};
      if (error) {
        await hook.discard();
        throw new Error(`The webhook could not be registered. ${error.name}: ${error.message}`);
      }
      if (resultId) await hook.note({ configId: resultId });
    };
    this.registering = Promise.all([hook.note({ taskId }), first.registers ? undefined : create()]);
    // Whoever waits for pushes hears of a failure. Until then it must not count as unhandled.
    this.registering.catch(() => {});
  }

  private async poll(taskId: string, pollsPastOldState: number): Promise<void> {
    let pause = POLL_PAUSE.first;
    for (let polls = 1; ; polls++) {
      await sleep(pause, undefined, { signal: this.signal });
      const state = await this.fetchState(taskId);
      if (!state || isTerminal(state)) return;
      if (!isStopped(state)) pollsPastOldState = 0;
      else if (polls >= pollsPastOldState) return;
      pause = Math.min(pause * POLL_PAUSE.growth, POLL_PAUSE.longest);
    }
  }

  /** Waits for a delivery that stops the task, and settles the task with GetTask, since deliveries can be lost. */
  private async awaitPushes(hook: Hook, taskId: string, stopped: boolean): Promise<void> {
    await this.registering;
    // The task may have ended before a separate call registered the webhook.
    let patience = this.plan.first.params.message && this.plan.request.pushVia !== 'create' ? PUSH_PATIENCE.active : 0;
    if (stopped) patience = PUSH_PATIENCE.stopped;
    for (;;) {
      await hook.untilStoppedOrSilent(patience, this.signal);
      const state = await this.fetchState(taskId);
      if (isTerminal(state)) await hook.note({ endedAt: Date.now() });
      if (!state || isStopped(state)) return;
      patience = PUSH_PATIENCE.active;
    }
  }

  /** Calls GetTask, and again after a failure that may pass. Undefined if it failed, which the recording then says. */
  private async fetchState(id: string): Promise<State | undefined> {
    const { configuration } = this.plan.first.params;
    const asked = isJsonObject(configuration) ? configuration.historyLength : undefined;
    // 0.3 has no way to ask for none.
    const historyLength = asked === 0 && this.plan.endpoint.version === '0.3' ? 1 : asked;
    const step: Step = { operation: 'GetTask', params: { id, historyLength }, source: 'poll' };
    for (let failures = 0; ; failures++) {
      const { task, state, error, httpStatus } = (await this.send(step)).progress ?? {};
      if (task && state !== 'unknown') return task.state;
      const pause = FAILED_POLL_PAUSES[failures];
      if (task && pause === undefined) throw new Error('The task has no known state, so its end cannot be awaited.');
      if (pause === undefined || (error && !mayPass(error, httpStatus))) return undefined;
      await sleep(Math.max(pause, timerDelay(Number(error?.retryAfter) || 0)), undefined, { signal: this.signal });
    }
  }
}

/** §3.2.2 has SendMessage wait, but many agents return an active task all the same. */
function shouldHaveWaited({ request, first }: CallPlan): boolean {
  const { configuration } = first.params;
  const atOnce = isJsonObject(configuration) && configuration.returnImmediately === true;
  return request.operation === 'SendMessage' && !request.follow && !request.wire && !atOnce;
}

function mayPass({ grpcStatus }: CallError, httpStatus = 0): boolean {
  return (
    [429, 502, 503, 504].includes(httpStatus) || grpcStatus === 'UNAVAILABLE' || grpcStatus === 'RESOURCE_EXHAUSTED'
  );
}
