import type { IncomingHttpHeaders } from 'node:http2';
import { Metadata } from '@grpc/grpc-js';

const onTheWire = new WeakMap<Metadata, IncomingHttpHeaders>();
const parse = Metadata.fromHttp2Headers;

// grpc-js hides the HTTP status and the trailers as they were sent, and at a status other than OK it drops the messages
// that it has not handed over yet. Every header block passes through here, so it is kept, and grpc-js is told OK.
Metadata.fromHttp2Headers = (headers) => {
  const metadata = parse('grpc-status' in headers ? { ...headers, 'grpc-status': '0' } : headers);
  onTheWire.set(metadata, headers);
  return metadata;
};

/** The header block that the peer sent. There is none behind a status that grpc-js made up. */
export function wireHeadersOf(metadata: Metadata): IncomingHttpHeaders | undefined {
  return onTheWire.get(metadata);
}
