import type { IncomingHttpHeaders } from 'node:http2';
import { Metadata } from '@grpc/grpc-js';
import type { Header } from '../../shared/protocol/wire';
import { asBuffer } from '../system/buffers';
import { explainFailure } from './explain-failure';
import { grpcClientFor, grpcFailureOf, grpcPeerOf } from './grpc-channel';
import { wireHeadersOf } from './grpc-patches';
import { listHeaders } from './list-headers';
import type { Transport } from './response-sink';

/** What a gateway in front of a gRPC server answers in plain HTTP. Any other status means that there is no such server. */
const GATEWAY_STATUSES = [401, 403, 413, 429, 500, 502, 503, 504];

const asIs = (bytes: Buffer): Buffer => bytes;

/** Every method is called as a server stream, which looks the same on the wire and keeps whatever comes back. */
export const sendGrpc: Transport = async (request, connection, sink) => {
  let answered = false;
  let ended = false;
  const fail = (error: unknown): void => sink.fail(explainFailure(error, request.url, answered));
  try {
    const client = await grpcClientFor(request.url, connection);
    if (sink.signal.aborted) return;
    const path = new URL(request.url).pathname;
    const body = asBuffer(request.body);
    const call = client.makeServerStreamRequest(path, asIs, asIs, body, toMetadata(request.headers));
    sink.signal.addEventListener('abort', () => call.cancel(), { once: true });

    const begin = (block: IncomingHttpHeaders): void => {
      const status = Number(block[':status']);
      const type = block['content-type'] ?? 'application/grpc';
      const head = { status, headers: headersIn(block), ...grpcPeerOf(client) };
      answered = true;
      if (status === 200 && type.startsWith('application/grpc')) return sink.head(head);
      ended = true;
      call.cancel();
      if (!GATEWAY_STATUSES.includes(status))
        return fail(new Error(`Received HTTP status code ${status}${block['content-type'] ? ` with ${type}` : ''}`));
      sink.head(head);
      sink.close();
    };
    call.on('metadata', (metadata) => begin(wireHeadersOf(metadata)!));
    call.on('data', (bytes: Buffer) => {
      if (ended || sink.message(bytes)) return;
      call.pause();
      void sink.drained().then(() => call.resume());
    });
    // The status carries the error, and can come while messages still wait in the stream's buffer.
    call.on('error', () => {});
    call.on('status', ({ details, metadata }) => {
      while (call.readableLength > 0) call.read();
      const block = wireHeadersOf(metadata);
      if (block?.[':status'] && !block['grpc-status']) begin(block);
      if (ended || sink.signal.aborted) return;
      if (!block) return fail((answered ? undefined : grpcFailureOf(client)) ?? new Error(details));
      if (!block['grpc-status']) return fail(new Error('Call ended without gRPC status'));
      sink.trailers(headersIn(block));
      sink.close();
    });
  } catch (error) {
    fail(error);
  }
};

function toMetadata(headers: readonly Header[]): Metadata {
  const metadata = new Metadata();
  for (const [name, value] of headers) {
    // grpc-js sets these itself.
    if (/^(?:content-type|te)$/i.test(name)) continue;
    metadata.add(name, name.toLowerCase().endsWith('-bin') ? Buffer.from(value, 'base64') : value);
  }
  return metadata;
}

function headersIn({ ':status': _status, ...block }: IncomingHttpHeaders): Header[] {
  return listHeaders(block);
}
