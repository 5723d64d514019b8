import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ReceiverAnswer } from '../../shared/api/push';
import { formatBytes } from '../../shared/format';
import { MAX_REFUSED_WEBHOOK_BYTES, MAX_WEBHOOK_BYTES } from '../../shared/limits';
import type { Header } from '../../shared/protocol/wire';
import { messageOf } from '../../shared/user-error';
import type { Core } from '../engine/core';
import type { ExchangeProgress } from '../recorder/intake';
import { decompressorFor } from '../transports/decompressor';
import { listHeaders } from '../transports/list-headers';
import type { Hook } from './hook';

/** Records a delivery, answers it, and returns what the fold made of it unless it was refused. */
export async function receiveDelivery(
  core: Core,
  hook: Hook,
  answer: ReceiverAnswer,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<ExchangeProgress | undefined> {
  const headers = listHeaders(request.rawHeaders);
  const verdict = hook.judge(headers);
  if (!hook.admits(verdict)) return void reply(response, 429, { 'retry-after': '1' });
  const hungUp = once(response, 'close');
  const { body, problem } = await readBody(
    request,
    headers,
    verdict.accepted ? MAX_WEBHOOK_BYTES : MAX_REFUSED_WEBHOOK_BYTES,
  );

  const writer = await core.recordings.open(hook.stored.recordingId);
  const url = new URL(request.url ?? '', hook.stored.url).href;
  const push = { ...verdict, accepted: verdict.accepted && !problem, problem: problem?.message };
  const exchange = writer.begin({ source: 'push', method: request.method ?? '', url, headers, push }, body);
  // Deliveries that arrive together share a commit.
  await nextTurn();
  await writer.flush();

  const progress = exchange.progress!;
  const status = problem?.status ?? (!verdict.accepted ? 401 : progress.refused ? 403 : answer === 'fail' ? 500 : 200);
  if (status === 200 && answer === 'stall') {
    exchange.signal.addEventListener('abort', () => response.destroy());
    void hungUp.then(() => exchange.close());
  } else {
    reply(response, status, status === 401 ? { 'www-authenticate': 'Bearer' } : {});
    exchange.head({ status, headers: listHeaders(response.getHeaders() as Record<string, string>) });
    exchange.close();
  }
  return progress.refused ? undefined : progress;
}

export function reply(response: ServerResponse, status: number, headers: Record<string, string> = {}): void {
  // An unread body must not be taken for the next request.
  response.setHeaders(new Map(Object.entries(response.req.complete ? headers : { ...headers, connection: 'close' })));
  response.statusCode = status;
  response.end();
}

/** What arrived, and why that is not all of it. */
async function readBody(
  request: IncomingMessage,
  headers: Header[],
  limit: number,
): Promise<{ body: Uint8Array; problem?: { status: number; message: string } }> {
  const tooLarge = { status: 413, message: `Its body is larger than the limit of ${formatBytes(limit)}.` };
  if (Number(request.headers['content-length']) > limit) return { body: Buffer.alloc(0), problem: tooLarge };
  const decompressor = decompressorFor(headers);
  const source: Readable = decompressor ? pipeline(request, decompressor, () => {}) : request;
  const pieces: Buffer[] = [];
  let size = 0;
  try {
    for await (const piece of source.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((size += piece.length) > limit) return { body: pieces[0] ?? Buffer.alloc(0), problem: tooLarge };
      pieces.push(piece);
    }
    return { body: Buffer.concat(pieces) };
  } catch (error) {
    return {
      body: Buffer.concat(pieces),
      problem: { status: 400, message: `Its body could not be read: ${messageOf(error)}.` },
    };
  }
}
