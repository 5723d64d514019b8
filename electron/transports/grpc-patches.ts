// At any status other than OK, grpc-js drops the messages that it has not handed over yet. So it is always told OK, and
// how a call ended is read from the trailers as they were sent or, without any, from the status's details.
import type { ClientHttp2Stream, IncomingHttpHeaders } from 'node:http2';
import { Metadata, status, type StatusObject } from '@grpc/grpc-js';
import { Http2SubchannelCall } from '@grpc/grpc-js/build/src/subchannel-call.js';

const onTheWire = new WeakMap<Metadata, IncomingHttpHeaders>();
const parse = Metadata.fromHttp2Headers;

Metadata.fromHttp2Headers = (headers) => {
  const metadata = parse('grpc-status' in headers ? { ...headers, 'grpc-status': '0' } : headers);
  onTheWire.set(metadata, headers);
  return metadata;
};

/** The header block that the peer sent. There is none behind a status that grpc-js made up. */
export function wireHeadersOf(metadata: Metadata): IncomingHttpHeaders | undefined {
  return onTheWire.get(metadata);
}

interface PrivateCall {
  http2Stream: ClientHttp2Stream;
  finalStatus: StatusObject | null;
  readsClosed: boolean;
  endCall(this: PrivateCall, ending: StatusObject): void;
}

const calls = Http2SubchannelCall.prototype as unknown as PrivateCall;
const { endCall } = calls;

// A stream that is cut while paused still holds bytes, and will emit no more events.
calls.endCall = function (ending) {
  const stream = this.http2Stream;
  if (!stream.destroyed) return endCall.call(this, ending);
  const [decode] = stream.listeners('data');
  stream.removeAllListeners('data');
  for (let rest = stream.read(); rest; rest = stream.read()) decode?.(rest);
  this.readsClosed = true;
  endCall.call(this, { ...(this.finalStatus ?? ending), code: status.OK });
};
