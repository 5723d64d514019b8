import { Metadata, status as Status, type StatusObject } from '@grpc/grpc-js';
import type { Header } from '../../shared/protocol/wire';
import { explainFailure } from './explain-failure';
import { grpcClientFor, grpcFailureOf, grpcPeerOf } from './grpc-channel';
import type { Transport } from './response-sink';

/** The statuses that grpc-js makes up itself when no agent has answered, or the connection was lost. */
const LOCAL_FAILURE =
  /^(?:No connection established|Name resolution failed|Failed to parse DNS|Connection dropped|Received RST_STREAM|Received HTTP status code|Stream removed|Stream refused|Call cancelled|Write error|Received message larger|read E[A-Z]+)/;

const asIs = (bytes: Buffer): Buffer => bytes;

/** Every method is called as a server stream, which looks the same on the wire and keeps whatever comes back. */
export const sendGrpc: Transport = async (request, connection, sink) => {
  let answered = false;
  const fail = (error: unknown): void => sink.fail(explainFailure(error, request.url, answered));
  try {
    const client = await grpcClientFor(request.url, connection);
    if (sink.signal.aborted) return;
    const { buffer, byteOffset, length } = request.body;
    const path = new URL(request.url).pathname;
    const body = Buffer.from(buffer, byteOffset, length);
    const call = client.makeServerStreamRequest(path, asIs, asIs, body, toMetadata(request.headers));
    sink.signal.addEventListener('abort', () => call.cancel(), { once: true });

    call.on('metadata', (metadata) => {
      answered = true;
      sink.head({ status: 200, headers: fromMetadata(metadata), ...grpcPeerOf(client) });
    });
    call.on('data', (bytes: Buffer) => {
      if (sink.message(bytes)) return;
      call.pause();
      void sink.drained().then(() => call.resume());
    });
    // The status carries the error, and can come while messages still wait in the stream's buffer.
    call.on('error', () => {});
    call.on('status', (status) => {
      while (call.readableLength > 0) call.read();
      if (sink.signal.aborted) return;
      if (status.code !== Status.OK && LOCAL_FAILURE.test(status.details)) {
        return fail((answered ? undefined : grpcFailureOf(client)) ?? new Error(status.details));
      }
      sink.trailers(trailersOf(status));
      sink.close();
    });
  } catch (error) {
    fail(error);
  }
};

export function toMetadata(headers: readonly Header[]): Metadata {
  const metadata = new Metadata();
  for (const [name, value] of headers) {
    // grpc-js sets these itself.
    if (/^(?:content-type|te)$/i.test(name)) continue;
    metadata.add(name, name.toLowerCase().endsWith('-bin') ? Buffer.from(value, 'base64') : value);
  }
  return metadata;
}

export function fromMetadata(metadata: Metadata): Header[] {
  return Object.entries(metadata.toJSON()).flatMap(([name, values]) =>
    values.map((value): Header => [name, typeof value === 'string' ? value : value.toString('base64')]),
  );
}

function trailersOf({ code, details, metadata }: StatusObject): Header[] {
  const message: Header[] = details ? [['grpc-message', encodeURI(details.toWellFormed())]] : [];
  return [['grpc-status', String(code)], ...message, ...fromMetadata(metadata)];
}
