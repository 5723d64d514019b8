import { headerFields, urlFields } from '../masking/credential-fields';
import { headerValue, type CallError, type Header } from '../protocol/wire';

export interface NextStep {
  title: string;
  advice: string;
  /** The scopes that the agent asked for. */
  scopes: string[];
}

/** Which refusal an error is, on any binding. */
export function refusalOf(error: CallError | undefined): 401 | 403 | undefined {
  if (error?.httpStatus === 401 || error?.grpcStatus === 'UNAUTHENTICATED' || error?.code === -31401) return 401;
  if (error?.httpStatus === 403 || error?.grpcStatus === 'PERMISSION_DENIED' || error?.code === -31403) return 403;
  return undefined;
}

/** What to do about a refusal, from what was sent and the agent's challenge (RFC 6750, section 3). */
export function nextStep(
  refusal: 401 | 403,
  request: { url: string; headers: Header[] },
  replyHeaders: Header[],
): NextStep {
  const challenge = headerValue(replyHeaders, 'www-authenticate') ?? '';
  const parameter = (name: string): string | undefined =>
    new RegExp(`\\b${name}=(?:"([^"]*)"|([^\\s,]+))`, 'i').exec(challenge)?.slice(1).join('');
  const scopes = parameter('scope')?.match(/\S+/g) ?? [];
  const sent = [
    ...request.headers.filter((header) => headerFields(header).length > 0).map(([name]) => `the ${name} header`),
    ...(urlFields(request.url).length > 0 ? ['a key in the URL'] : []),
  ].join(' and ');
  const said = parameter('error_description') ? ` It says: “${parameter('error_description')}”.` : '';
  const wanted = /^[\w-]+/.exec(challenge)?.[0];
  const sentScheme = /^(\S+) /.exec(headerValue(request.headers, 'authorization') ?? '')?.[1];
  const step = (title: string, advice: string): NextStep => ({ title, advice, scopes });

  if (parameter('error') === 'insufficient_scope' && scopes.length > 0) {
    return step(
      'The token lacks a scope',
      `The agent asks for ${scopes.join(', ')}. Sign in again and include that.${said}`,
    );
  }
  if (!sent)
    return step(
      'This agent needs you to sign in',
      `The request carried no token or key${wanted ? `, and the agent asks for ${wanted}` : ''}.`,
    );
  if (refusal === 403) {
    return step(
      'You are signed in, but not allowed to do this',
      `Use another account or more scopes. A skill can need more than the agent as a whole.${said}`,
    );
  }
  if (wanted && sentScheme && !challenge.toLowerCase().includes(sentScheme.toLowerCase())) {
    return step(
      'The agent wants another kind of credential',
      `The request carried ${sentScheme}, and the agent asks for ${wanted}.`,
    );
  }
  return step(
    'The agent did not accept the credentials',
    `The request carried ${sent}, which may be wrong, expired or meant for another agent.${said}`,
  );
}
