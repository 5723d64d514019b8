import { toText } from '../../shared/bytes';
import type { Fetched } from '../transports/fetch-recorded';

/** A provider's reply in the form that openid-client accepts. It refuses several that are common and harmless. */
export function standardReply({ status, headers, body }: Fetched): Response {
  const text = toText(body);
  const grant = status < 300 ? grantIn(text) : undefined;
  return grant ? Response.json(grant) : new Response(text || null, { status, headers });
}

function grantIn(text: string): object | undefined {
  let reply: Record<string, unknown>;
  try {
    reply = Object.fromEntries(Object.entries(JSON.parse(text) as object).filter(([, value]) => value !== null));
  } catch {
    return undefined;
  }
  if (reply.device_code) return { verification_uri: reply.verification_url, ...reply };
  if (!reply.access_token) return undefined;
  return {
    ...reply,
    token_type: /^dpop$/i.test(String(reply.token_type)) ? 'DPoP' : 'Bearer',
    scope: Array.isArray(reply.scope) ? reply.scope.join(' ') : reply.scope,
    refresh_token: reply.refresh_token || undefined,
    // Only the access token is used. An ID token could not be checked where the card names no issuer.
    id_token: undefined,
  };
}
