import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createHttp2Server, type ServerHttp2Session } from 'node:http2';
import type { AddressInfo, Server } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { fromJson, toBinary } from '@bufbuild/protobuf';
import {
  SendMessageResponseSchema,
  StreamResponseSchema,
  TaskSchema,
} from '../../shared/protocol/generated/a2a-1.0_pb';
import { readRequest } from '../../shared/protocol/read-request';
import type { Binding, Header, Operation } from '../../shared/protocol/wire';

export interface ScriptedCall {
  binding: Binding;
  operation: Operation | undefined;
  params: any;
  headers: Record<string, string | string[] | undefined>;
  /** Sends StreamResponses as stream events, in the binding's framing. */
  events(...payloads: object[]): void;
  /** Answers a unary call and ends it. */
  result(result: object): void;
  /** Writes bytes into the stream as they are. */
  raw(bytes: string | Uint8Array): void;
  /** The bytes that `events` would write for one payload. */
  frame(payload: object): Buffer;
  end(): void;
  /** Drops the connection, once what was written has left. */
  cut(): void;
  /** Resolves when the client hangs up or the reply ends. */
  closed: Promise<unknown>;
  /** For full control of an HTTP reply. Absent on gRPC. */
  response: ServerResponse;
}

export interface ScriptedAgent {
  url: string;
  grpcAddress: string;
  calls: ScriptedCall[];
  close(): Promise<void>;
}

interface Options {
  /** Members to replace, or a function from the usual card to the one to serve. */
  card?: object | ((card: any, url: string) => object);
  host?: string;
}

/** A 1.0 agent on all three bindings that sends exactly what a test says, for faults that no SDK would commit. */
export async function startScriptedAgent(
  script: (call: ScriptedCall) => unknown,
  { card = {}, host = '127.0.0.1' }: Options = {},
): Promise<ScriptedAgent> {
  const calls: ScriptedCall[] = [];
  const sessions = new Set<ServerHttp2Session>();
  const run = (call: ScriptedCall) => (calls.push(call), script(call));

  const http = createServer(async (request, response) => {
    if (request.url !== '/.well-known/agent-card.json') return run(await httpCall(request, response, url));
    const served = typeof card === 'function' ? card(usualCard(), url) : { ...usualCard(), ...card };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(served));
  });
  const grpc = createHttp2Server({ maxSessionMemory: 1000 });
  grpc.on('session', (session) => sessions.add(session.on('error', () => {})));
  grpc.on('stream', async (stream, headers) => {
    stream.on('error', () => {});
    const closed = new Promise((resolve) => stream.on('close', resolve));
    const pieces: Buffer[] = [];
    await once(
      stream.on('data', (piece: Buffer) => pieces.push(piece)),
      'end',
    );
    const request = { method: 'POST', url: `http://agent${headers[':path']}`, headers: [] };
    const read = readRequest({ ...request, body: Buffer.concat(pieces).subarray(5) }, { binding: 'grpc' }, () => {});
    stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' }));
    const unary = read?.operation === 'SendMessage' ? SendMessageResponseSchema : TaskSchema;
    run({
      headers,
      closed,
      binding: 'grpc',
      operation: read?.operation,
      params: read?.params,
      frame: (payload) => grpcFrame(StreamResponseSchema, payload),
      events: (...payloads) =>
        stream.write(Buffer.concat(payloads.map((each) => grpcFrame(StreamResponseSchema, each)))),
      result: (result) => stream.end(grpcFrame(unary, result)),
      raw: (bytes) => stream.write(bytes),
      end: () => stream.end(),
      cut: () => stream.write('', () => stream.session?.ping(() => stream.session?.destroy(new Error('cut')))),
    } as ScriptedCall);
  });

  const listen = async (server: Server) => {
    await once(server.listen(0, host), 'listening');
    return `${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  };
  const url = `http://${await listen(http)}`;
  const grpcAddress = await listen(grpc);
  const usualCard = () => ({
    name: 'Scripted agent',
    description: 'Sends what a test tells it to.',
    version: '1.0.0',
    supportedInterfaces: [
      { url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
      { url: `${url}/rest`, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
      { url: grpcAddress, protocolBinding: 'GRPC', protocolVersion: '1.0' },
    ],
    capabilities: { streaming: true, pushNotifications: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'script', name: 'Script', description: 'Follows the script.', tags: ['test'] }],
  });

  return {
    url,
    grpcAddress,
    calls,
    async close() {
      http.close().closeAllConnections();
      grpc.close();
      for (const session of sessions) session.destroy();
    },
  };
}

async function httpCall(request: IncomingMessage, response: ServerResponse, url: string): Promise<ScriptedCall> {
  const closed = new Promise((resolve) => response.on('close', resolve));
  const headers = Object.entries(request.headers) as Header[];
  const wire = { method: request.method!, url: url + request.url, headers, body: await buffer(request) };
  const read = readRequest(wire, {}, () => {});
  const binding = request.url!.startsWith('/rest') ? 'rest' : 'jsonrpc';
  const wrap = (result: object) =>
    JSON.stringify(binding === 'rest' ? result : { jsonrpc: '2.0', id: read?.requestId, result });
  const frame = (payload: object) => Buffer.from(`data: ${wrap(payload)}\n\n`);
  const raw = (bytes: string | Uint8Array) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(bytes);
  };
  return {
    binding,
    closed,
    response,
    frame,
    raw,
    headers: request.headers,
    operation: read?.operation,
    params: read?.params,
    events: (...payloads) => raw(Buffer.concat(payloads.map(frame))),
    result(result) {
      const type = binding === 'rest' ? 'application/a2a+json' : 'application/json';
      response.writeHead(200, { 'content-type': type }).end(wrap(result));
    },
    end: () => (raw(''), response.end()),
    cut: () => response.write('', () => response.socket?.end()),
  };
}

function grpcFrame(schema: Parameters<typeof fromJson>[0], json: object): Buffer {
  const message = toBinary(schema, fromJson(schema, JSON.parse(JSON.stringify(json))));
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}
