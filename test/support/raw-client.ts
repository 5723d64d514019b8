import { request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { connect } from 'node:http2';
import type { JsonObject } from '../../shared/json/json';
import { encodeProtobuf } from '../../shared/protocol/protobuf/encode-protobuf';
import { shapeOf } from '../../shared/protocol/schema/shapes';

export interface RawReply {
  status?: number;
  headers: IncomingHttpHeaders;
  trailers: IncomingHttpHeaders;
  body: Buffer;
  /** False when the connection or stream was cut. */
  complete: boolean;
}

interface Asked {
  method?: string;
  path: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
}

export function openHttp(url: string, { method = 'POST', path, headers, body }: Asked): Promise<IncomingMessage> {
  return new Promise((resolve, reject) =>
    request(url, { method, path, headers, agent: false }, resolve).on('error', reject).end(body),
  );
}

/** Sends exactly this, and returns exactly what came back. */
export async function rawHttp(url: string, asked: Asked): Promise<RawReply> {
  const response = await openHttp(url, asked);
  const pieces: Buffer[] = [];
  await new Promise((resolve) =>
    response
      .on('data', (piece) => pieces.push(piece))
      .on('error', () => {})
      .on('close', resolve),
  );
  const { statusCode: status, headers, trailers, complete } = response;
  return { status, headers, trailers, complete, body: Buffer.concat(pieces) };
}

export function messageOf(text: string, more: JsonObject = {}) {
  return { message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...more } };
}

/** A JSON-RPC request, for `rawHttp`. */
export function rpc(path: string, method: string, params: object, id: unknown = 1): Asked {
  const headers = { 'content-type': 'application/json', 'a2a-version': '1.0' };
  return { path, headers, body: JSON.stringify({ jsonrpc: '2.0', id, method, params }) };
}

export function framed(message: Uint8Array, compressed = false): Buffer {
  const prefix = Buffer.from([Number(compressed), 0, 0, 0, 0]);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

export function protobufMessage(text: string): Uint8Array {
  return encodeProtobuf(messageOf(text), shapeOf('1.0', 'SendMessageRequest'));
}

/** SendStreamingMessage over bare HTTP/2. `reset` is the code of a stream that ended while its connection lived. */
export function rawGrpc(url: string, body: Uint8Array, metadata: Record<string, string> = {}) {
  const session = connect(url).on('error', () => {});
  const stream = session.request({
    ':method': 'POST',
    ':path': '/lf.a2a.v1.A2AService/SendStreamingMessage',
    'content-type': 'application/grpc',
    te: 'trailers',
    'a2a-version': '1.0',
    ...metadata,
  });
  const pieces: Buffer[] = [];
  const got = { headers: {} as IncomingHttpHeaders, trailers: {} as IncomingHttpHeaders };
  stream.on('response', (headers) => (got.headers = Object.fromEntries(Object.entries(headers))));
  stream.on('trailers', (trailers) => (got.trailers = Object.fromEntries(Object.entries(trailers))));
  stream
    .on('data', (piece: Buffer) => pieces.push(piece))
    .on('error', () => {})
    .end(body);
  const reply = new Promise<RawReply & { reset?: number }>((resolve) =>
    stream.on('close', () => {
      const complete = 'grpc-status' in { ...got.headers, ...got.trailers };
      resolve({ ...got, complete, body: Buffer.concat(pieces), reset: session.destroyed ? undefined : stream.rstCode });
    }),
  );
  return { stream, reply: reply.finally(() => session.destroy()) };
}
