import { hash, timingSafeEqual } from 'node:crypto';
import type { ReceiverAnswer, Registration } from '../../shared/api/push';
import type { JsonObject } from '../../shared/json/json';
import { WEBHOOK_RATE_PER_SECOND } from '../../shared/limits';
import { isStopped, type State } from '../../shared/protocol/states';
import { headerValue, type Header } from '../../shared/protocol/wire';
import type { CredentialCheck, PushVerdict } from '../../shared/recording/frame';

/** What is kept of a config. The secret itself never is. */
export interface StoredHook extends Registration {
  secretHash: string;
  /** The exchange that began its call, whose settings later requests about the task reuse. */
  exchange?: number;
  /** When its task was settled in a terminal state. */
  endedAt?: number;
}

export interface HookOwner {
  save(hook: Hook): Promise<void>;
  discard(hook: Hook): Promise<void>;
}

export function hashSecret(secret: string): string {
  return hash('sha256', secret);
}

/** One push config that points at our receiver, with its own URL and secret. */
export class Hook {
  /** Replaces the receiver's way of answering, for this config alone. */
  answer: ReceiverAnswer | undefined;
  private waiter: ((stopped: boolean) => void) | undefined;
  private stopUnheard = false;
  private allowance = { second: 0, accepted: 0, refused: 0 };

  constructor(
    readonly stored: StoredHook,
    private readonly owner: HookOwner,
    /** Held only by the launch that made it. */
    private readonly secret = '',
  ) {}

  get id(): string {
    return this.stored.id;
  }

  /** Agents differ in which of the two they send back, so both carry the secret. */
  get config(): JsonObject {
    const { id, url } = this.stored;
    return { id, url, token: this.secret, authentication: { scheme: 'Bearer', credentials: this.secret } };
  }

  note(changes: Partial<StoredHook>): Promise<void> {
    Object.assign(this.stored, changes);
    return this.owner.save(this);
  }

  discard(): Promise<void> {
    return this.owner.discard(this);
  }

  /** Checks the three headers that SDKs put the secret in. One match is enough. */
  judge(headers: readonly Header[]): PushVerdict {
    const authorization = this.check([headerValue(headers, 'authorization')?.replace(/^bearer\s+/i, '')]);
    const token = this.check(
      ['x-a2a-notification-token', 'a2a-notification-token'].map((name) => headerValue(headers, name)),
    );
    return { configId: this.id, authorization, token, accepted: authorization === 'match' || token === 'match' };
  }

  /** Counts a delivery against this second's allowance. */
  admits({ accepted }: PushVerdict): boolean {
    const second = Math.floor(performance.now() / 1000);
    if (second !== this.allowance.second) this.allowance = { second, accepted: 0, refused: 0 };
    const kind = accepted ? 'accepted' : 'refused';
    return ++this.allowance[kind] <= WEBHOOK_RATE_PER_SECOND[kind];
  }

  /** Notes an accepted delivery. Returns whether a call was waiting to hear of it. */
  delivered(state: State | undefined): boolean {
    const { waiter } = this;
    if (state) this.stopUnheard = isStopped(state) && !waiter;
    waiter?.(isStopped(state));
    return waiter !== undefined;
  }

  /** Resolves at a delivery that stops the task, or after `patience` milliseconds without any. */
  untilStoppedOrSilent(patience: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const finish = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', finish);
        this.waiter = undefined;
        this.stopUnheard = false;
        if (signal.aborted) reject(signal.reason);
        else resolve();
      };
      const timer = setTimeout(finish, patience);
      signal.addEventListener('abort', finish);
      this.waiter = (stopped) => (stopped ? finish() : patience > 0 && timer.refresh());
      if (this.stopUnheard || signal.aborted) finish();
    });
  }

  private check(given: (string | undefined)[]): CredentialCheck {
    const values = given.filter((value) => value !== undefined);
    if (values.length === 0) return 'missing';
    const expected = Buffer.from(this.stored.secretHash);
    return values.some((value) => timingSafeEqual(Buffer.from(hashSecret(value.trim())), expected))
      ? 'match'
      : 'mismatch';
  }
}
