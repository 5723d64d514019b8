import { EventEmitter, once } from 'node:events';
import { createServer, type ServerHttp2Session, type ServerHttp2Stream } from 'node:http2';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { fromJson, toBinary } from '@bufbuild/protobuf';
import { expect, onTestFinished, test } from 'vitest';
import { GrpcMessages } from '../../electron/relay/grpc-messages';
import { GrpcUpstream } from '../../electron/relay/grpc-upstream';
import { listen } from '../../electron/system/listen';
import type { Transport } from '../../electron/transports/response-sink';
import { sendGrpc } from '../../electron/transports/send-grpc';
import { NO_BYTES } from '../../shared/bytes';
import { MAX_EVENT_BYTES } from '../../shared/limits';
import { StreamResponseSchema } from '../../shared/protocol/generated/a2a-1.0_pb';
import { callAgent, closing, testCore } from '../support/core';
import { task } from '../support/payloads';

async function serve(answer: (stream: ServerHttp2Stream) => void) {
  const sessions: ServerHttp2Session[] = [];
  const server = createServer()
    .on('session', (session) => sessions.push(session.on('error', () => {})))
    .on('stream', (stream) => answer(stream.on('error', () => {}).resume()));
  onTestFinished(() => (server.close(), sessions.forEach((session) => session.destroy())));
  return `http://127.0.0.1:${await listen(server, '127.0.0.1', 0)}`;
}

function reply(stream: ServerHttp2Stream, body: Buffer, trailers: Record<string, string>, headers = {}) {
  stream.respond({ ':status': 200, 'content-type': 'application/grpc', ...headers }, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers(trailers)).end(body);
}

function framed(message: Uint8Array, compressed = false, length = message.length) {
  const prefix = Buffer.from([Number(compressed), 0, 0, 0, 0]);
  prefix.writeUInt32BE(length, 1);
  return Buffer.concat([prefix, message]);
}

const WORKING = toBinary(
  StreamResponseSchema,
  fromJson(StreamResponseSchema, JSON.parse(JSON.stringify(task('working')))),
);

async function resultOf(answer: (stream: ServerHttp2Stream) => void) {
  return (await callAgent(testCore(), { agent: await serve(answer), binding: 'grpc' })).json;
}

/** Pauses after every message. The first pause lasts until `ready`. */
function readSlowly(url: string, ready?: Promise<unknown>, send: Transport = sendGrpc) {
  let messages = 0;
  const chunks = new GrpcMessages(() => messages++);
  return new Promise((resolve) => {
    void send(
      { method: 'POST', url: `${url}/any.Service/Method`, headers: [], body: NO_BYTES },
      {},
      {
        signal: new AbortController().signal,
        head() {},
        chunk: (bytes) => (chunks.feed(bytes), false),
        message: () => (messages++, false),
        drained: async () => void (await ready, await sleep(1)),
        trailers: (trailers) => resolve({ messages, trailers }),
        close() {},
        fail: ({ name }) => resolve({ messages, failure: name }),
      },
    );
  });
}

test.each([false, true])('every message before an error status reaches a slow reader, gzip: %s', async (gzip) => {
  const body = Buffer.concat(Array(200).fill(framed(gzip ? gzipSync(WORKING) : WORKING, gzip)));
  const trailers = { 'grpc-status': '13', 'grpc-message': 'kiln%3A cold' };
  const url = await serve((stream) => reply(stream, body, trailers, gzip ? { 'grpc-encoding': 'gzip' } : {}));
  expect(await readSlowly(url)).toEqual({ messages: 200, trailers: Object.entries(trailers) });
});

test.each([
  ['a dropped connection', 'session', { failure: 'ConnectionLostError' }],
  ['a reset stream', 'stream', { failure: 'ConnectionLostError' }],
  ['a status and a dropped connection', 'session', { trailers: [['grpc-status', '0']] }],
])('every message before %s reaches a paused call or tap', async (_name, cut, ending) => {
  const server = new EventEmitter();
  const url = await serve(async (stream) => {
    const session = stream.session!;
    // The answer to a ping shows that the client has read all that went before it.
    const arrived = () => new Promise((done) => session.ping(done));
    stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
    await new Promise((done) => stream.write(Buffer.concat(Array(200).fill(framed(Buffer.alloc(250)))), done));
    if ('trailers' in ending) {
      await once(stream.end(), 'wantTrailers');
      stream.sendTrailers({ 'grpc-status': '0' });
      await arrived();
    }
    await arrived();
    (cut === 'stream' ? stream : session).destroy(new Error('cut'));
    await sleep(50);
    server.emit('cut');
  });
  const tap = closing(new GrpcUpstream());
  for (const send of [sendGrpc, tap.send.bind(tap)]) {
    expect(await readSlowly(url, once(server, 'cut'), send)).toEqual({ messages: 200, ...ending });
  }
});

test("a status is the agent's own even in the words of a lost connection", async () => {
  const trailers = { 'grpc-status': '14', 'grpc-message': 'Connection dropped' };
  expect((await resultOf((stream) => reply(stream, framed(WORKING), trailers))).error).toMatchObject({
    name: 'UnavailableError',
    message: 'Connection dropped',
  });
});

test('a reset stream and missing trailers are not taken for a status of the agent', async () => {
  const enhanceYourCalm = 11;
  const reset = await resultOf((stream) => stream.close(enhanceYourCalm));
  expect(reset.error.name).toBe('TransportError');
  const bare = await resultOf((stream) => reply(stream, framed(WORKING), { 'x-hop': '1' }));
  expect(bare).toMatchObject({
    task: { id: 'task-1' },
    error: { message: expect.stringMatching(/without a grpc-status/) },
  });
});

test.each([
  [401, 'denied', { name: 'UnauthenticatedError' }],
  [429, '', { name: 'RateLimitedError', retryAfter: '7' }],
  [404, 'no route', { name: 'NotGrpcError' }],
  [200, '<html>Welcome</html>', { name: 'NotGrpcError' }],
])('plain HTTP %i from a gateway is named', async (status, body, expected) => {
  const { error } = await resultOf((stream) => {
    stream.respond({ ':status': status, 'content-type': 'text/html', 'retry-after': '7' }, { endStream: !body });
    if (body) stream.end(body);
  });
  expect(error).toMatchObject(expected);
});

test('a message past the size limit is refused at its length prefix', async () => {
  const result = await resultOf((stream) => {
    stream.respond({ ':status': 200, 'content-type': 'application/grpc' });
    stream.write(framed(WORKING), () => stream.write(framed(WORKING, false, MAX_EVENT_BYTES + 1)));
  });
  expect(result).toMatchObject({ task: { id: 'task-1' }, error: { name: 'LimitError' } });
});
