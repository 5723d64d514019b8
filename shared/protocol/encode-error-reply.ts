import type { Json } from '../json/json';
import { toBytes } from '../bytes';
import { ERROR_DOMAIN, ERROR_INFO_TYPE, errorTypeNamed, GRPC_STATUSES } from './errors';
import { encodeProtobuf } from './protobuf/encode-protobuf';
import { shapeOf } from './schema/shapes';
import type { Binding, Header, Version } from './wire';

export interface ErrorReply {
  status: number;
  /** For gRPC these include the status, as a reply of trailers only has it. */
  headers: Header[];
  body: Uint8Array;
}

/** An error such as `TaskNotFoundError` as a server sends it on this binding and version (§5.4). */
export function encodeErrorReply(
  { binding, version, requestId }: { binding: Binding; version: Version; requestId?: Json },
  name: string,
  message: string,
): ErrorReply {
  const type = errorTypeNamed(name);
  if (!type) throw new Error(`${name} is not an A2A error.`);
  const details =
    version === '1.0' ? [{ '@type': ERROR_INFO_TYPE, reason: type.reason, domain: ERROR_DOMAIN }] : undefined;
  if (binding === 'grpc') {
    const code = GRPC_STATUSES.indexOf(type.grpc);
    const headers: Header[] = [
      ['content-type', 'application/grpc'],
      ['grpc-status', String(code)],
      // With no details, the name in the message is all that a 0.3 client has to go by.
      ['grpc-message', encodeURIComponent(details ? message : `${name}: ${message}`)],
    ];
    if (details)
      headers.push([
        'grpc-status-details-bin',
        encodeProtobuf({ code, message, details }, shapeOf('status', 'Status')).toBase64(),
      ]);
    return { status: 200, headers, body: new Uint8Array() };
  }
  if (binding === 'jsonrpc') {
    return jsonReply(200, 'application/json', {
      jsonrpc: '2.0',
      id: requestId ?? null,
      error: { code: type.code, message, data: details },
    });
  }
  if (!details) return jsonReply(type.http, 'application/json', { code: type.code, message });
  return jsonReply(type.http, 'application/a2a+json', {
    error: { code: type.http, status: type.grpc, message, details },
  });
}

function jsonReply(status: number, mediaType: string, body: Json): ErrorReply {
  return { status, headers: [['Content-Type', mediaType]], body: toBytes(JSON.stringify(body)) };
}
