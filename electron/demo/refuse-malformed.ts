import { Metadata, ServerInterceptingCall, type ServerInterceptor } from '@grpc/grpc-js';
import type { RequestHandler, Response } from 'express';
import type { Json } from '../../shared/json/json';
import { encodeErrorReply, type ErrorReply } from '../../shared/protocol/encode-error-reply';
import { GRPC_SERVICES } from '../../shared/protocol/operations';
import { headerValue } from '../../shared/protocol/wire';

// No version means 0.3 (§3.6.2), but the SDK serves its 1.0 routes to such a request once the card also lists 0.3.
const NO_VERSION = ['VersionNotSupportedError', 'This is a 1.0 request, so it needs A2A-Version: 1.0.'] as const;

function refuse(response: Response, { status, headers, body }: ErrorReply): void {
  response.writeHead(status, headers.flat()).end(body);
}

export const requireVersion: RequestHandler = (request, response, next) => {
  if (request.get('a2a-version') || !/^\/a2a\/rest\/(?!v1\/)/.test(request.path)) return next();
  refuse(response, encodeErrorReply({ binding: 'rest', version: '1.0' }, ...NO_VERSION));
};

export const requireVersionOnGrpc: ServerInterceptor = (method, call) =>
  new ServerInterceptingCall(call, {
    start: (start) =>
      start({
        onReceiveMetadata(given, next) {
          if (given.get('a2a-version')[0] || !method.path.includes(GRPC_SERVICES['1.0'])) return next(given);
          const { headers } = encodeErrorReply({ binding: 'grpc', version: '1.0' }, ...NO_VERSION);
          const metadata = new Metadata();
          const details = 'grpc-status-details-bin';
          metadata.set(details, Buffer.from(headerValue(headers, details)!, 'base64'));
          call.sendStatus({ code: Number(headerValue(headers, 'grpc-status')), details: NO_VERSION[1], metadata });
        },
      }),
  });

/** The SDK calls this bad parameters, where §9.5 has a code for a bad envelope. */
export const requireMethod: RequestHandler = (request, response, next) => {
  const call = request.body as { id?: Json; method?: unknown } | undefined;
  if (!request.path.startsWith('/a2a/jsonrpc') || !call || typeof call.method === 'string') return next();
  const version = request.get('a2a-version') === '1.0' ? '1.0' : '0.3';
  const kind = { binding: 'jsonrpc', version, requestId: call.id } as const;
  refuse(response, encodeErrorReply(kind, 'InvalidRequestError', 'The request names no method.'));
};
