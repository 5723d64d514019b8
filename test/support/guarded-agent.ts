import { ServerInterceptingCall, status, type ServerInterceptor } from '@grpc/grpc-js';
import type { RequestHandler } from 'express';
import type { IdentityProvider } from './identity-provider';
import { startSdkAgent, type SdkAgent, type SdkAgentOptions } from './sdk-agent';

export interface Refusal {
  status: 401 | 403;
  challenge: string;
}

/** Judges a call by its headers or metadata, and its query. Undefined lets it in. */
export type Guard = (
  headers: Record<string, unknown>,
  query: URLSearchParams,
) => Promise<Refusal | undefined> | Refusal | undefined;

export const UNKNOWN_CALLER: Refusal = { status: 401, challenge: 'Bearer realm="trails"' };

/** An SDK agent that asks `guard` before every call on every binding. */
export function startGuardedAgent(
  guard: Guard,
  options: SdkAgentOptions & { guardsCard?: boolean } = {},
): Promise<SdkAgent> {
  const middleware: RequestHandler = async (request, response, next) => {
    const open = request.path.startsWith('/.well-known/') && !options.guardsCard;
    const refusal = open ? undefined : await guard(request.headers, new URLSearchParams(request.url.split('?')[1]));
    if (refusal) response.status(refusal.status).set('WWW-Authenticate', refusal.challenge).end();
    else next();
  };
  const interceptor: ServerInterceptor = (_method, call) =>
    new ServerInterceptingCall(call, {
      start: (next) =>
        next({
          async onReceiveMetadata(metadata, pass) {
            const refusal = await guard(metadata.getMap(), new URLSearchParams());
            if (!refusal) return pass(metadata);
            call.sendStatus({
              code: refusal.status === 401 ? status.UNAUTHENTICATED : status.PERMISSION_DENIED,
              details: 'Refused',
            });
          },
        }),
    });
  return startSdkAgent({ ...options, middleware: [middleware], grpcInterceptors: [interceptor] });
}

/** An agent that takes the provider's tokens with the scope `trails:read`, and says so in its card. */
export function startOAuthAgent(provider: IdentityProvider, card: Record<string, unknown> = {}): Promise<SdkAgent> {
  const scopes = { 'trails:read': 'Look up trails', 'trails:book': 'Book huts' };
  const authorizationCode = { authorizationUrl: `${provider.url}/auth`, tokenUrl: `${provider.url}/token`, scopes };
  const guard: Guard = async ({ authorization }) => {
    const granted = await provider.scopesOf(String(authorization).replace('Bearer ', ''));
    if (!granted) return UNKNOWN_CALLER;
    if (granted.includes('trails:read')) return undefined;
    return { status: 403, challenge: 'Bearer error="insufficient_scope", scope="trails:read"' };
  };
  return startGuardedAgent(guard, {
    card: {
      securitySchemes: {
        account: { oauth2SecurityScheme: { flows: { authorizationCode } } },
        company: { openIdConnectSecurityScheme: { openIdConnectUrl: provider.discoveryUrl } },
      },
      securityRequirements: ['account', 'company'].map((id) => ({ schemes: { [id]: { list: ['trails:read'] } } })),
      ...card,
    },
  });
}
