import { Located } from '../../shared/card/located';
import { formatCount } from '../../shared/format';
import { httpUrl, isLoopbackHost } from '../../shared/hosts';
import type { JsonObject } from '../../shared/json/json';
import { headerValue, type Header, type WireRequest } from '../../shared/protocol/wire';
import type { RecordedCall } from '../../shared/relay/replay-script';
import { timeLimit } from '../system/time-limit';
import { sendHttp } from '../transports/send-http';
import type { RecordedFrames } from './recorded-frames';

export interface Webhook {
  url: string;
  headers: Header[];
}

/** The webhook that a replay's own client registers, if it is on this machine. The recorded address is never used. */
export function webhookIn(params: JsonObject): Webhook | undefined {
  const root = new Located(params);
  const config = params.message ? root.get('configuration').get('taskPushNotificationConfig') : root;
  const url = httpUrl(config.get('url').text);
  if (!url || !isLoopbackHost(url.hostname)) return undefined;
  const token = config.get('token').text;
  const [scheme = 'Bearer', credentials] = ['scheme', 'credentials'].map(
    (name) => config.get('authentication').get(name).text,
  );
  const headers: Header[] = [];
  if (token) headers.push(['X-A2A-Notification-Token', token]);
  if (credentials) headers.push(['Authorization', `${scheme} ${credentials}`]);
  return { url: url.href, headers };
}

export function pushNote({ pushes }: RecordedCall, webhook: Webhook | undefined): string {
  if (pushes.length === 0) return '';
  const count = formatCount(pushes.length, 'notification');
  return webhook ? `, with ${count}` : `, without its ${count}: the request names no webhook on loopback`;
}

/** Sends the notifications that followed a recorded call, one after the other. */
export async function playPushes(
  frames: RecordedFrames,
  recorded: RecordedCall,
  webhook: Webhook,
  signal: AbortSignal,
): Promise<void> {
  const due = frames.clock(recorded.time, signal);
  for (const place of recorded.pushes) {
    await due(place.time);
    if (signal.aborted) return;
    const [frame] = (await frames.of(place).next()).value ?? [];
    if (frame?.kind !== 'request') continue;
    const type = headerValue(frame.meta.headers, 'content-type') ?? 'application/json';
    const headers: Header[] = [['Content-Type', type], ...webhook.headers];
    await deliver({ method: 'POST', url: webhook.url, headers, body: frame.bytes }, signal);
  }
}

const DELIVERY_SECONDS = 10;

/** Resolves when the webhook has answered or failed. A replay has no use for either. */
function deliver(request: WireRequest, stopped: AbortSignal): Promise<unknown> {
  const signal = AbortSignal.any([stopped, timeLimit(DELIVERY_SECONDS)]);
  const ignore = (): boolean => true;
  return new Promise((done) => {
    signal.addEventListener('abort', done);
    const sink = { signal, head: ignore, chunk: ignore, trailers: ignore, drained: async () => {} };
    void sendHttp(request, {}, { ...sink, fail: done, close: () => done(undefined) });
  });
}
