import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isTerminal, stateOf } from '../../../shared/protocol/states';
import type { RuleId } from '../../../shared/rules/finding';

export type Has = (fault: RuleId) => boolean;

export interface Listener {
  send(payload: object): void;
  end(): void;
}

/** One task, with its streams and webhooks. */
export class Job {
  status: any;
  readonly history: any[] = [];
  readonly artifacts: object[] = [];
  readonly listeners = new Set<Listener>();
  readonly configs = new Map<string, any>();
  /** Deleted configs that a faulty agent still posts to. */
  readonly ghosts: any[] = [];
  private deliveries = new Map<string, Promise<void>>();

  constructor(
    readonly owner: string,
    private readonly has: Has,
    private readonly closed: AbortSignal,
    readonly id: string = randomUUID(),
    readonly contextId: string = randomUUID(),
  ) {
    this.setState('SUBMITTED');
  }

  get state() {
    return stateOf(this.status);
  }

  view({ historyLength = Infinity, artifacts = true }: { historyLength?: number; artifacts?: boolean } = {}) {
    const { id, contextId, status } = this;
    const history = historyLength > 0 ? this.history.slice(-historyLength) : undefined;
    return { id, contextId, status, history, artifacts: artifacts && this.artifacts[0] ? this.artifacts : undefined };
  }

  setState(state: string, text?: string) {
    const { id: taskId, contextId } = this;
    const message = text && { messageId: randomUUID(), role: 'ROLE_AGENT', taskId, contextId, parts: [{ text }] };
    this.status = { state: `TASK_STATE_${state}`, timestamp: new Date().toISOString(), message };
    this.publish({ statusUpdate: { taskId, contextId, status: this.status } });
    if (isTerminal(this.state) || this.state === 'input-required') for (const each of this.listeners) each.end();
  }

  /** `long` works until it is cancelled, `ask` and `auth` wait, and anything else completes. */
  async work(text: string, steps = Infinity) {
    if (text === 'ask') return this.setState('INPUT_REQUIRED', 'Which one?');
    if (text === 'auth') return this.setState('AUTH_REQUIRED', 'Please authorize.');
    for (let step = 0; text === 'long' && step < steps; step++) {
      this.setState('WORKING', `This is step ${step}.`);
      await sleep(30);
      if (isTerminal(this.state) || this.closed.aborted) return;
    }
    const artifact = { artifactId: randomUUID(), parts: [{ text: 'Done.' }] };
    this.artifacts.push(artifact);
    this.publish({ artifactUpdate: { taskId: this.id, contextId: this.contextId, artifact } });
    this.setState('COMPLETED');
  }

  private turn = 0;

  private publish(payload: object) {
    const listeners = [...this.listeners];
    // The streams take turns at one queue.
    const shared = this.has('stream/subscribers-diverge') && listeners.length > 1;
    for (const each of shared ? [listeners[this.turn++ % listeners.length]!] : listeners) each.send(payload);
    for (const config of [...this.configs.values(), ...this.ghosts]) {
      const earlier = this.deliveries.get(config.id) ?? Promise.resolve();
      this.deliveries.set(
        config.id,
        earlier.then(() => this.deliver(config, JSON.stringify(payload))),
      );
    }
  }

  private async deliver({ url, authentication }: any, body: string) {
    const headers = { 'content-type': 'application/a2a+json', authorization: `Bearer ${authentication?.credentials}` };
    for (let tries = this.has('push/no-retry') ? 1 : 2; tries > 0; tries--) {
      const limit = AbortSignal.timeout(this.has('push/timeout') ? 600_000 : 1000);
      const signal = AbortSignal.any([this.closed, limit]);
      const reply = await fetch(url, { method: 'POST', headers, body, signal }).catch(() => undefined);
      // Read, so that the timer is not collected before it fires.
      if (limit.aborted || !reply || reply.status < 500) return;
    }
  }
}
