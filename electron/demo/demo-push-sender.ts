import { setTimeout } from 'node:timers/promises';
import type { StreamResponse, Task } from '@a2a-js/sdk';
import { V03PushNotificationSerializer } from '@a2a-js/sdk/compat/v0_3/server';
import {
  type InMemoryPushNotificationStore,
  type PushNotificationSender,
  type ServerCallContext,
  type StoredPushNotificationConfig,
  V1PushNotificationSerializer,
} from '@a2a-js/sdk/server';
import { timeLimit } from '../system/time-limit';

const TIMEOUT_MS = 10_000;
const RETRY_DELAYS_MS = [250, 750, 2000];

/** Unlike the SDK's sender, this one sends the token beside the credentials, and retries as §13.2 advises. */
export class DemoPushSender implements PushNotificationSender {
  /** The latest delivery to each config, which the next one waits for. */
  private readonly queues = new Map<string, Promise<void>>();
  /** While it cancels a task, the SDK hands over the same event twice. */
  private readonly seen = new WeakSet<object>();
  private readonly closed = new AbortController();

  constructor(private readonly store: InMemoryPushNotificationStore) {}

  async send(event: StreamResponse, context: ServerCallContext, task?: Task): Promise<void> {
    const payload = event.payload?.value;
    if (!task || !payload || this.seen.has(payload)) return;
    this.seen.add(payload);
    for (const stored of await this.store.loadWithMetadata(task.id, context)) {
      const key = `${task.id}/${stored.config.id}`;
      const request = requestFor(stored, event, task);
      const isLive = async (): Promise<boolean> =>
        (await this.store.load(task.id, context)).some(({ id }) => id === stored.config.id);
      const delivery = Promise.resolve(this.queues.get(key)).then(async () => {
        await this.deliver(stored.config.url, request, isLive);
        if (this.queues.get(key) === delivery) this.queues.delete(key);
      });
      this.queues.set(key, delivery);
    }
  }

  close(): void {
    this.closed.abort();
  }

  private async deliver(url: string, request: RequestInit, isLive: () => Promise<boolean>): Promise<void> {
    for (const delay of [0, ...RETRY_DELAYS_MS]) {
      if (delay > 0) await setTimeout(delay, undefined, { ref: false });
      if (this.closed.signal.aborted || !(await isLive())) return;
      const signal = AbortSignal.any([this.closed.signal, timeLimit(TIMEOUT_MS / 1000)]);
      const response = await fetch(url, { ...request, signal }).catch(() => undefined);
      await response?.body?.cancel().catch(() => undefined);
      if (response && response.status < 500) return;
    }
  }
}

function requestFor(stored: StoredPushNotificationConfig, event: StreamResponse, task: Task): RequestInit {
  const { token, authentication } = stored.config;
  const serializer = stored.wireVersion === '0.3' ? V03PushNotificationSerializer : V1PushNotificationSerializer;
  const { body, contentType } = new serializer().serialize(event, task);
  const headers: Record<string, string> = { 'Content-Type': contentType };
  if (token) headers['X-A2A-Notification-Token'] = token;
  if (authentication?.credentials) headers.Authorization = `${authentication.scheme} ${authentication.credentials}`;
  return { method: 'POST', headers, body, redirect: 'manual' };
}
