import { ServerInterceptingCall, type ServerInterceptor } from '@grpc/grpc-js';
import type { RequestHandler } from 'express';

// A patch number must not affect negotiation (§3.6), and the SDK compares the whole string.
const NAME = 'a2a-version';

function withoutPatch(version: string): string {
  return version.replace(/^(\d+\.\d+)\.\d+$/, '$1');
}

export const ignorePatchVersion: RequestHandler = (request, _response, next) => {
  const version = request.get(NAME);
  if (version) request.headers[NAME] = withoutPatch(version);
  next();
};

export const ignorePatchVersionOnGrpc: ServerInterceptor = (_method, call) =>
  new ServerInterceptingCall(call, {
    start: (start) =>
      start({
        onReceiveMetadata(metadata, next) {
          const [version] = metadata.get(NAME);
          if (version) metadata.set(NAME, withoutPatch(String(version)));
          next(metadata);
        },
      }),
  });
