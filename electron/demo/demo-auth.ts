import { type RequestHeaders, type ServerCallContext, STATE_HEADERS_KEY } from '@a2a-js/sdk/server';
import { ServerInterceptingCall, type ServerInterceptor, status } from '@grpc/grpc-js';
import type { RequestHandler } from 'express';

const REFUSAL = 'The extended card needs a bearer token. The demo agent accepts any.';
const EXTENDED_CARD_METHODS = ['GetExtendedAgentCard', 'agent/getAuthenticatedExtendedCard'];

function isBearer(authorization: unknown): boolean {
  return /^bearer +\S/i.test(String(authorization));
}

export function isSignedIn(context: ServerCallContext): boolean {
  return isBearer((context.state.get(STATE_HEADERS_KEY) as RequestHeaders | undefined)?.authorization);
}

/** The extended card must not be served without credentials (§13.3), and the SDK leaves that to its host. */
export const guardExtendedCard: RequestHandler = (request, response, next) => {
  const call = request.body as { id?: unknown; method?: string } | undefined;
  const byJsonRpc = EXTENDED_CARD_METHODS.includes(call?.method ?? '');
  if (!byJsonRpc && !/\/(extendedAgentCard|v1\/card)\/?$/i.test(request.path)) return next();
  response.set('Cache-Control', 'private, max-age=60');
  if (isBearer(request.headers.authorization)) return next();

  response.status(401).set({ 'WWW-Authenticate': 'Bearer realm="demo"', 'Cache-Control': 'no-store' });
  if (byJsonRpc) response.json({ jsonrpc: '2.0', id: call?.id ?? null, error: { code: -32000, message: REFUSAL } });
  else if (request.path.includes('/v1/')) response.json({ code: -32000, message: REFUSAL });
  else
    response.type('application/a2a+json').json({ error: { code: 401, status: 'UNAUTHENTICATED', message: REFUSAL } });
};

export const guardExtendedCardOnGrpc: ServerInterceptor = (method, call) => {
  if (!method.path.endsWith('AgentCard')) return new ServerInterceptingCall(call);
  return new ServerInterceptingCall(call, {
    start: (start) =>
      start({
        onReceiveMetadata(metadata, next) {
          if (isBearer(metadata.get('authorization')[0])) next(metadata);
          else call.sendStatus({ code: status.UNAUTHENTICATED, details: REFUSAL });
        },
      }),
  });
};
