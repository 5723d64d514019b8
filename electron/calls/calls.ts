import type { CallRequest } from '../../shared/api/calls';
import type { Outcome, RecordingInfo } from '../../shared/recording/views';
import type { Core } from '../engine/core';
import { timerDelay } from '../system/time-limit';
import type { CallPlan } from './call-plan';

export interface CallOptions extends Partial<Pick<RecordingInfo, 'kind' | 'title'>> {
  signal?: AbortSignal;
  /** Uses SendMessage in place of SendStreamingMessage when the card does not offer streaming. */
  streamIfOffered?: boolean;
  /** Goes by the card that is held, however old, so that a run of calls does not fetch it for each. */
  cached?: true;
}

export interface StartedCall {
  recordingId: string;
  /** The index of its first exchange. */
  exchange: number;
  plan: CallPlan;
  /** Resolves once the call has ended, however it ended, and is committed. Rejects only when storing fails. */
  done: Promise<void>;
}

/** Makes A2A calls, for every host and feature. */
export class Calls {
  private readonly running = new Set<{ recordingId: string; exchange?: number; aborter: AbortController }>();

  constructor(private readonly core: Core) {
    core.onClose(() => this.running.forEach(({ aborter }) => aborter.abort()));
  }

  /** Resolves once the request is recorded. A request that cannot be made throws a UserError and sends nothing. */
  async start(request: CallRequest, options: CallOptions = {}): Promise<StartedCall> {
    const { kind = 'call', title, signal: outer, streamIfOffered, cached } = options;
    const { core } = this;
    const aborter = new AbortController();
    const signal = outer ? AbortSignal.any([aborter.signal, outer]) : aborter.signal;
    const timer = timeLimit(request.timeoutSeconds, aborter);
    const call = { recordingId: request.recordingId ?? '', exchange: undefined as number | undefined, aborter };
    const release = (): void => {
      clearTimeout(timer);
      this.running.delete(call);
    };
    this.running.add(call);
    try {
      const { CallPlan, RunningCall, prepareFirstStep, keepRequest } = await import('./start-call');
      const plan = await CallPlan.make(core, request, { signal, streamIfOffered, cached, unattended: kind === 'run' });
      const { address, name, card } = plan.agent;
      const writer = request.recordingId
        ? await core.recordings.open(request.recordingId)
        : core.recordings.create({ kind, title, card, agent: address, agentName: name });
      call.recordingId = writer.id;
      const { hook, ...first } = await prepareFirstStep(core, plan, writer, signal);
      const { started, done } = new RunningCall(plan, writer, signal, first, hook);
      done.then(release, release);
      call.exchange = await started;
      await hook?.note({ exchange: call.exchange });
      if (core.workspace) keepRequest(core, writer.id, call.exchange, plan);
      return { recordingId: writer.id, exchange: call.exchange, plan, done };
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Makes a call and waits for its end. */
  async run(request: CallRequest, options?: CallOptions): Promise<StartedCall & { outcome: Outcome }> {
    const call = await this.start(request, options);
    await call.done;
    return { ...call, outcome: await this.core.recorder.outcome(call.recordingId, call.exchange) };
  }

  isRunning(recordingId: string, exchange: number | undefined): boolean {
    return this.running.values().some((call) => call.recordingId === recordingId && call.exchange === exchange);
  }

  /** Hangs up at once, on one exchange or on all of a recording. The task itself is not cancelled. */
  stop(recordingId: string, exchange?: number): void {
    for (const call of this.running) {
      if (call.recordingId === recordingId && (exchange ?? call.exchange) === call.exchange) call.aborter.abort();
    }
    const writer = this.core.recordings.working(recordingId);
    if (exchange === undefined) writer?.stopCalls();
    else writer?.stop(exchange);
  }
}

function timeLimit(seconds: number | undefined, aborter: AbortController): NodeJS.Timeout | undefined {
  if (seconds === undefined) return undefined;
  const reason = new DOMException(`The call did not end within its time limit of ${seconds} s.`, 'TimeoutError');
  return setTimeout(() => aborter.abort(reason), timerDelay(seconds));
}
