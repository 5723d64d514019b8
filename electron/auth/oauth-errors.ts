import { excerpt } from '../../shared/format';
import { messageOf, UserError } from '../../shared/user-error';

// RFC 6749, sections 4.1.2.1 and 5.2, and RFC 8628, section 3.5.
const CAUSES: Record<string, string> = {
  access_denied: 'Consent was denied, so no token was issued',
  invalid_client: 'The provider does not accept this client ID and secret',
  unauthorized_client: 'This client may not use this flow',
  unsupported_grant_type: 'The provider does not offer this flow',
  invalid_scope: 'The provider refused the scopes',
  invalid_grant: 'The code or refresh token has expired or was revoked',
  expired_token: 'The code expired before it was entered',
};

interface Refusal {
  error?: unknown;
  error_description?: unknown;
  response?: Response;
  cause?: unknown;
}

/** Turns what openid-client throws into a sentence that names the cause. `details.error` is OAuth's own code. */
export async function explainOAuthError(thrown: unknown, url: string): Promise<UserError> {
  const chain: Refusal[] = [];
  for (let link = thrown; link instanceof Error; link = link.cause) chain.push(link);
  const own = chain.find((link) => link instanceof UserError);
  if (own) return own;

  const response = chain.map((link) => link.response ?? link.cause).find((link) => link instanceof Response);
  // A refusal with a WWW-Authenticate header is thrown with its body unread.
  const body = (await response?.json().catch(() => undefined)) as Refusal | undefined;
  const refusal = [...chain, body].find((link) => typeof link?.error === 'string');
  const error = refusal ? excerpt(String(refusal.error)) : response?.status === 401 ? 'invalid_client' : undefined;
  if (error) {
    const said = refusal?.error_description ? `: ${excerpt(String(refusal.error_description))}` : '';
    return new UserError(
      `${Object.hasOwn(CAUSES, error) ? CAUSES[error] : 'The provider refused the sign-in'} (${error}${said}).`,
      'sign-in',
      { error },
    );
  }
  const problem = response
    ? `HTTP ${response.status}, ${response.headers.get('content-type') ?? 'no content type'}`
    : messageOf(chain.at(-1) ?? thrown);
  return new UserError(`${url || 'The provider'} did not answer as an OAuth server (${problem}).`, 'sign-in');
}
