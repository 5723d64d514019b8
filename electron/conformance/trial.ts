import { setTimeout as sleep } from 'node:timers/promises';
import type { CallRequest, WireText } from '../../shared/api/calls';
import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import type { Evidence, ProbeResult } from '../../shared/conformance/check-report';
import { formatCount } from '../../shared/format';
import type { JsonObject } from '../../shared/json/json';
import { isTerminal } from '../../shared/protocol/states';
import { mergeHeaders, sendsMessage, type Operation } from '../../shared/protocol/wire';
import { wireToText } from '../../shared/protocol/wire-text';
import { CallPlan } from '../calls/call-plan';
import { keepRequest } from '../calls/recall';
import type { Hook } from '../push/hook';
import { recorderJobs } from '../recorder/recorder';
import type { RecordingWriter } from '../recorder/recording-writer';
import type { Answer, ConformanceJobs } from './conformance-jobs';
import type { Check, Target } from './probe';

/** How a call differs from an ordinary one. With `auth`, the user's own headers are left out, as they may sign in. */
export type Changes = Pick<CallRequest, 'auth' | 'headers' | 'extensions' | 'wire'>;

/** A call that may still be open. */
export interface Sent {
  operation: Operation;
  params: JsonObject;
  changes: Changes;
  done: Promise<void>;
  read(): Promise<Answer>;
  hangUp(): void;
}

const LOOK_EVERY = 40;
const MOST_TOLD = 2;
/** Seconds. */
const LONGEST_BACK_OFF = 60;

/** One probe at work on one interface: its calls, which share a recording, and what it has concluded. */
export class Trial {
  readonly sent: Sent[] = [];
  readonly hooks: Hook[] = [];
  /** Ids of tasks that an answer has shown in a terminal state. */
  readonly ended = new Set<string>();
  readonly writer: RecordingWriter;
  readonly jobs: ReturnType<typeof recorderJobs<ConformanceJobs>>;
  private readonly failures: { message: string; evidence: Evidence }[] = [];
  private readonly doubts: string[] = [];
  private held = 0;
  private latest: Evidence | undefined;

  constructor(
    readonly check: Check,
    readonly target: Target,
    title: string,
    /** Ends its calls and waits. Cleaning up replaces it. */
    public signal: AbortSignal,
  ) {
    const { core, agent } = check;
    this.jobs = recorderJobs<ConformanceJobs>(core.recorder, 'conformance');
    const about = { agent: agent.address, agentName: agent.name, card: agent.card };
    this.writer = core.recordings.create({ ...about, kind: 'check', title: `${title} · ${target.label}` });
  }

  async start(operation: Operation, params: JsonObject, changes: Changes = {}): Promise<Sent> {
    const { signal, check, writer } = this;
    signal.throwIfAborted();
    // A message gets a moment more, because only its reply names the task that must be cancelled.
    const aborter = new AbortController();
    const grace = sendsMessage(operation) ? check.timing.moment : 0;
    const abort = (): unknown => setTimeout(() => aborter.abort(signal.reason), grace).unref();
    signal.addEventListener('abort', abort);
    const options = { kind: 'check', cached: true, signal: aborter.signal } as const;
    const request = this.requestFor(operation, params, changes);
    const { exchange, done, plan } = await check.core.calls.start(request, options);
    // A command keeps no requests, and the bytes alone would not bring a changed version header back in the window.
    if (changes.headers && !check.core.workspace) {
      keepRequest(check.core, writer.id, exchange, {
        first: plan.first,
        request: { ...request, headers: changes.headers },
      });
    }
    const sent: Sent = {
      operation,
      params,
      changes,
      // A failure to store shows at the next read or call.
      done: done.catch(() => {}).finally(() => signal.removeEventListener('abort', abort)),
      read: async () => this.noted(await this.jobs.answer(writer.id, exchange)),
      hangUp: () => aborter.abort(),
    };
    this.sent.push(sent);
    return sent;
  }

  /** Makes a call and waits for its end or, on a stream, for its first event. Told to slow down, it does. */
  async call(operation: Operation, params: JsonObject, changes?: Changes): Promise<Answer> {
    const answer = await this.callOnce(operation, params, changes);
    if (answer.error?.name !== 'RateLimitedError') return answer;
    await this.pause(Math.min(Number(answer.error.retryAfter) || 1, LONGEST_BACK_OFF) * 1000);
    return this.callOnce(operation, params, changes);
  }

  private async callOnce(operation: Operation, params: JsonObject, changes?: Changes): Promise<Answer> {
    const sent = await this.start(operation, params, changes);
    if (operation === 'SubscribeToTask' || operation === 'SendStreamingMessage') {
      await this.firstEvent(sent);
      sent.hangUp();
    }
    await sent.done;
    this.signal.throwIfAborted();
    return sent.read();
  }

  async firstEvent(sent: Sent): Promise<Answer> {
    let ended = false;
    void sent.done.then(() => (ended = true));
    // An agent may take as long to open a task as to answer, but a subscription has its first event at hand.
    const patience = sent.operation === 'SubscribeToTask' ? this.check.timing.events : Infinity;
    await this.until(async () => ended || (await sent.read()).accepted, patience);
    return sent.read();
  }

  /** Whether something came true in time. */
  async until(holds: () => Promise<unknown>, milliseconds: number): Promise<boolean> {
    for (const end = performance.now() + milliseconds; !(await holds()); await this.pause(LOOK_EVERY)) {
      if (performance.now() > end) return false;
    }
    return true;
  }

  pause(milliseconds: number): Promise<void> {
    return sleep(milliseconds, undefined, { signal: this.signal });
  }

  /** The bytes of a proper request, to be spoilt. */
  async wire(operation: Operation, params: JsonObject): Promise<WireText> {
    const plan = await CallPlan.make(this.check.core, this.requestFor(operation, params, {}), { cached: true });
    return wireToText(plan.encode(plan.first), plan.endpoint.binding);
  }

  /** A config at our receiver, whose deliveries join this recording. */
  async openHook(answer: NonNullable<Hook['answer']> = 'accept'): Promise<Hook> {
    const hook = await this.check.core.webhook.open(this.check.agent.address, this.writer.id);
    this.hooks.push(hook);
    hook.answer = answer;
    // Marked as ended, and with no task noted, it draws no call from the receiver and still listens once deleted.
    await hook.note({ endedAt: Date.now() });
    return hook;
  }

  /** Settles one case. `failure` says what happened, should it not hold. */
  judge(holds: unknown, failure: string, { evidence }: { evidence: Evidence }): void {
    if (holds) this.held++;
    else this.failures.push({ message: failure, evidence });
  }

  /** Notes a case that could not be settled. */
  doubt(reason: string): void {
    this.doubts.push(reason);
  }

  /** A probe passes only if it ran to its end and some case held. */
  conclude(cutShort?: string): Pick<ProbeResult, 'verdict' | 'message' | 'evidence'> {
    const { failures, doubts, latest: evidence } = this;
    if (failures[0]) {
      const told = failures.slice(0, MOST_TOLD).map((failure) => failure.message);
      const more = failures.length - told.length;
      const message = [...told, ...(more > 0 ? [`${formatCount(more, 'more case')} failed.`] : [])].join(' ');
      return { verdict: 'failed', message, evidence: failures[0].evidence };
    }
    if (cutShort === undefined && this.held > 0) return { verdict: 'passed', message: doubts[0], evidence };
    return { verdict: 'not-tested', message: cutShort ?? doubts[0] ?? 'There was nothing to try.', evidence };
  }

  private noted(answer: Answer): Answer {
    this.latest = answer.evidence;
    if (answer.task && isTerminal(answer.task.state)) this.ended.add(answer.task.id);
    return answer;
  }

  private requestFor(operation: Operation, params: JsonObject, changes: Changes): CallRequest {
    const { callable: agent, request } = this.check;
    const { binding, version, url, tenant = '' } = this.target.endpoint;
    // Only what the card does not give is pinned, so that a saved request follows the card.
    const usual =
      agent.endpoints.some((each) => each.binding === binding) && chooseEndpoint(agent, { binding, version });
    const pinned = usual && usual.url === url && (usual.tenant ?? '') === tenant ? {} : { url, tenant };
    const own = changes.auth ? [] : (request.headers ?? []);
    const removals = [...own, ...(changes.headers ?? [])].filter(([, value]) => !value);
    return {
      ...pinned,
      ...changes,
      binding,
      version,
      operation,
      agent: agent.address,
      params: JSON.stringify(params),
      headers: [...mergeHeaders(own, changes.headers ?? []), ...removals],
      follow: 'none',
      recordingId: this.writer.id,
    };
  }
}
