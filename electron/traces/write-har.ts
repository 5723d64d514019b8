import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import { grpcRouteOf } from '../../shared/protocol/operations';
import { headerValue, type Header } from '../../shared/protocol/wire';
import type { Frame } from '../../shared/recording/frame';
import { GRPC_PREFIX } from '../../shared/traces/har/entry-frames';
import type { RecordingStream } from '../../shared/traces/trace';
import { slicesOf } from '../system/buffers';
import { CREATOR } from './creator';

type Placed = Frame & { position: number };
type Kind<Name> = Extract<Placed, { kind: Name }>;

/** Stands for a body while its entry is turned into JSON, since a body can be longer than a string may be. */
const BODY = `body-${crypto.randomUUID()}`;
/** A multiple of three, so that base64 pieces join without padding. */
const SLICE = 3 * 2 ** 18;

/** HAR 1.2, a page for each recording. Members that start with an underscore hold what HAR has no place for. */
export async function* harText(recordings: readonly RecordingStream[]): AsyncGenerator<string> {
  const pages = recordings.map(({ info }, index) => {
    const startedAt = new Date(info.startedAt).toISOString();
    const title = info.title ?? info.agentName;
    return {
      id: pageId(index),
      startedDateTime: startedAt,
      title,
      pageTimings: {},
      _recording: { ...info, startedAt },
    };
  });
  yield `{"log":{"version":"1.2","creator":${JSON.stringify(CREATOR)},"pages":${JSON.stringify(pages)},"entries":[`;
  let separator = '\n';
  for (const [index, { info, batches }] of recordings.entries()) {
    // An exchange can be followed long after its end, so none is complete before the recording is.
    const exchanges: Placed[][] = [];
    let position = 0;
    for await (const frames of batches) {
      for (const frame of frames) (exchanges[frame.exchange] ??= []).push({ ...frame, position: position++ });
    }
    for (const frames of exchanges) {
      yield separator;
      yield* entryText(frames, pageId(index), info.startedAt);
      separator = ',\n';
    }
  }
  yield '\n]}}\n';
}

const pageId = (index: number): string => `recording-${index + 1}`;
const pairs = (list: Iterable<Header>): object[] => [...list].map(([name, value]) => ({ name, value }));
const rounded = (milliseconds: number): number => Math.max(0, Math.round(milliseconds * 1000) / 1000);

function* entryText(frames: Placed[], pageref: string, startedAt: number): Generator<string> {
  const request = frames[0] as Kind<'request'>;
  const head = frames.find((frame) => frame.kind === 'head');
  const end = frames.find((frame) => frame.kind === 'close' || frame.kind === 'error') ?? frames.at(-1)!;
  const { method, url, headers } = request.meta;
  const grpc = grpcRouteOf(url) !== undefined;
  const sent = Buffer.concat(grpc ? prefixed(request.bytes) : [request.bytes]);
  const received = Buffer.concat(
    frames.slice(1).flatMap(({ kind, bytes }) => (kind === 'message' ? prefixed(bytes) : [bytes])),
  );
  const encodingOf = (body: Buffer): 'base64' | undefined => (grpc || !isUtf8(body) ? 'base64' : undefined);
  const typeOf = (list: Header[] = []): string =>
    headerValue(list, 'content-type') ?? (grpc ? 'application/grpc' : 'application/octet-stream');
  const message = (list: Header[] = [], body: Buffer): object => ({
    httpVersion: grpc ? 'HTTP/2.0' : 'HTTP/1.1',
    cookies: [],
    headers: pairs(list),
    headersSize: -1,
    bodySize: body.length,
  });
  const wait = rounded((head ?? end).time - request.time);
  const receive = rounded(end.time - (head ?? end).time);
  const entry = {
    pageref,
    startedDateTime: new Date(startedAt + request.time).toISOString(),
    time: rounded(wait + receive),
    request: {
      method,
      url,
      ...message(headers, sent),
      queryString: pairs(URL.parse(url)?.searchParams ?? []),
      postData: sent.length > 0 ? { mimeType: typeOf(headers), _encoding: encodingOf(sent), text: BODY } : undefined,
    },
    response: {
      status: head?.meta.status ?? 0,
      statusText: STATUS_CODES[head?.meta.status ?? 0] ?? '',
      ...message(head?.meta.headers, received),
      redirectURL: headerValue(head?.meta.headers ?? [], 'location') ?? '',
      content: {
        size: received.length,
        mimeType: typeOf(head?.meta.headers),
        encoding: encodingOf(received),
        text: BODY,
      },
      _error: end.kind === 'error' ? end.meta.message : undefined,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    _frames: frames.map(({ position, time, kind, meta, bytes }) => {
      const inEntry =
        kind === 'trailers' ? {} : { method: undefined, url: undefined, status: undefined, headers: undefined };
      return { position, time, kind, ...meta, ...inEntry, size: bytes.length };
    }),
  };
  const bodies = sent.length > 0 ? [sent, received] : [received];
  for (const [index, text] of JSON.stringify(entry).split(BODY).entries()) {
    yield text;
    const body = bodies[index];
    if (body) yield* bodyText(body, encodingOf(body));
  }
}

function* bodyText(body: Buffer, encoding: 'base64' | undefined): Generator<string> {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  for (const slice of slicesOf(body, SLICE)) {
    yield encoding ? slice.toString(encoding) : JSON.stringify(decoder.decode(slice, { stream: true })).slice(1, -1);
  }
}

function prefixed(message: Uint8Array): Uint8Array[] {
  const prefix = Buffer.alloc(GRPC_PREFIX);
  prefix.writeUInt32BE(message.length, 1);
  return [prefix, message];
}
