import { NO_BYTES, toBytes } from '../../bytes';
import { BODY_NOT_SAVED } from '../../fold/problem';
import { binaryOf } from '../../masking/binary-of';
import { grpcRouteOf } from '../../protocol/operations';
import { essenceOf, headerValue, type Header } from '../../protocol/wire';
import type { RequestHead } from '../../recording/frame';
import type { UncheckedFrame } from '../frame-checker';
import type { HarEntry } from './har-schema';
import { streamBytes } from './stream-bytes';

export type DecodeBase64 = (text: string) => Uint8Array;

/** A frame of one entry, before the entries of a recording are put in order and numbered. */
export type EntryFrame = UncheckedFrame & { time: number; bytes: Uint8Array };

export const GRPC_PREFIX = 5;

export interface Bodies {
  request: Uint8Array;
  response: Uint8Array;
}

export function bodiesOf({ request, response, _frames: own }: HarEntry, decodeBase64: DecodeBase64): Bodies {
  const bytesOf = (body: HarEntry['request']['postData']): Uint8Array => {
    if (!body?.text) return NO_BYTES;
    if ((body.encoding ?? body['_encoding']) === 'base64') return decodeBase64(body.text);
    return !own && /^text\/event-stream(?!.*charset)/i.test(body.mimeType ?? '')
      ? streamBytes(body.text)
      : toBytes(body.text);
  };
  const sent = bytesOf(request.postData);
  return {
    request: grpcRouteOf(request.url) ? sent.subarray(GRPC_PREFIX) : sent,
    response: bytesOf(response?.content),
  };
}

export function lacksRequestBody({ request }: HarEntry): boolean {
  const { postData, headers } = request;
  return !postData?.text && (Boolean(postData?.mimeType) || Number(headerValue(headers, 'content-length')) > 0);
}

/** The frames of an entry that A2A Lens wrote. Headers and bodies are the entry's own, so that edits to them count. */
export function ownFrames({ request, response, _frames: frames = [] }: HarEntry, bodies: Bodies): EntryFrame[] {
  const lastOfBody = frames.findLast(({ kind }) => kind === 'chunk');
  let at = 0;
  return frames.map((frame) => {
    const { method, url, headers } = request;
    const time = frame.time as number;
    if (frame.kind === 'request') return { ...frame, time, method, url, headers, bytes: bodies.request };
    const head = frame.kind === 'head' && { status: response?.status, headers: response?.headers };
    if (frame.kind === 'message') at += GRPC_PREFIX;
    const bytes = bodies.response.subarray(at, frame === lastOfBody ? undefined : (at += frame.size));
    return { ...frame, ...head, time, bytes };
  });
}

/** The frames of an entry that another program wrote, as far as its timings tell. */
export function foreignFrames(
  entry: HarEntry,
  bodies: Bodies,
  head: Partial<RequestHead>,
  origin: number,
): EntryFrame[] {
  const { request, response } = entry;
  const start = entry.startedDateTime - origin;
  const end = start + Math.max(0, entry.time);
  const { method, url } = request;
  const frames: EntryFrame[] = [
    { kind: 'request', time: start, ...head, method, url, headers: request.headers, bytes: bodies.request },
  ];
  const add = (kind: string, time: number, meta?: object, bytes = NO_BYTES): void =>
    void frames.push({ kind, time: Math.max(time, frames.at(-1)!.time), ...meta, bytes });
  const fail = (name: string, message: string): EntryFrame[] => (add('error', end, { name, message }), frames);
  const failure = response?.['_error'] ?? response?.['_failureText'];
  if (!response?.status) return fail('NetworkError', `The request got no response${failure ? ` (${failure})` : ''}.`);

  const { status, content } = response;
  const headers: Header[] = [...response.headers];
  if (content?.mimeType && !headerValue(headers, 'content-type')) headers.push(['content-type', content.mimeType]);
  const streams = essenceOf(headerValue(headers, 'content-type')) === 'text/event-stream';
  const receiving = Math.max(0, entry.timings?.receive ?? 0);
  const answered = streams && receiving === 0 ? start : Math.max(start, end - receiving);
  add('head', answered, { status, headers, remoteAddress: entry.serverIPAddress || undefined });
  const events = entry['_eventSourceMessages'] ?? [];
  if (grpcRouteOf(url)) {
    for (const message of grpcMessages(bodies.response)) add('message', end, undefined, message);
    if (headerValue(headers, 'grpc-status')) add('trailers', end, { headers });
  } else if (bodies.response.length > 0) {
    // With all events at its end, a stream would look as if a proxy had buffered it.
    const first = streams ? firstOfSeveralEvents(bodies.response) : 0;
    if (first > 0) add('chunk', answered, undefined, bodies.response.subarray(0, first));
    add('chunk', end, undefined, bodies.response.subarray(first));
  } else if (events.length > 0) {
    for (const { time, data } of events) {
      const at = Math.min(end, time * 1000 - origin);
      add('chunk', at, undefined, toBytes(`${data.replace(/^/gm, 'data: ')}\n\n`));
    }
  } else if (status === 200 && headerValue(headers, 'content-length') !== '0') {
    // An empty reply would be blamed on the agent.
    const why = streams
      ? 'Browsers and proxies often drop that of a stream that broke off.'
      : 'Save it again with content.';
    return fail(BODY_NOT_SAVED, `The HAR file does not hold this response’s body. ${why}`);
  }
  if (failure === 'net::ERR_ABORTED') add('close', end, { by: 'user' });
  else if (failure) return fail('NetworkError', `The response broke off (${failure}).`);
  else add('close', end, { by: 'peer' });
  return frames;
}

/** The length of a stream's first event, or 0 if no other follows. */
function firstOfSeveralEvents(body: Uint8Array): number {
  const start = binaryOf(body.subarray(0, 64 * 1024));
  const event = /^data:[^]*?\n\r?\n/m.exec(start);
  const length = event ? event.index + event[0].length : 0;
  return start.includes('data:', length) ? length : 0;
}

function* grpcMessages(body: Uint8Array): Generator<Uint8Array> {
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  for (let at = 0; at + GRPC_PREFIX <= body.length;) {
    const end = at + GRPC_PREFIX + view.getUint32(at + 1);
    yield body.subarray(at + GRPC_PREFIX, end);
    at = end;
  }
}
