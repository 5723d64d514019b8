import { NO_BYTES } from '../../shared/bytes';
import type { RecordedSend } from './send-recorded';

/** The only headers that go on to another origin. Any other may be a credential. */
const PROTOCOL_HEADER = /^(?:accept|content-type|a2a-version|(?:x-)?a2a-extensions|if-none-match|if-modified-since)$/i;
const PROTOCOL_PARAMETER =
  /^(?:historyLength|contextId|status|pageSize|pageToken|statusTimestampAfter|includeArtifacts|A2A-Version)$/;

/** The request to make after a redirect, or a sentence on why it is not followed. */
export function redirectOf(send: RecordedSend, status: number, location: string): RecordedSend | string {
  const { request, connection, about } = send;
  const from = new URL(request.url);
  const to = URL.canParse(location, request.url) ? new URL(location, from) : undefined;
  if (!to || !/^https?:$/.test(to.protocol))
    return `The redirect leads to “${location}”, which is not an HTTP address.`;
  to.username = to.password = to.hash = '';

  // A POST that a 301 or 302 turned into a GET could not be an A2A call, so only 303 changes the method.
  const sameRequest = status === 303 ? { ...request, method: 'GET', body: NO_BYTES } : request;
  const next = { ...send, about: { ...about, retry: `redirected by ${status}` } };
  if (to.origin === from.origin) return { ...next, request: { ...sameRequest, url: to.href } };

  if (send.redirects === 'same-origin')
    return `The redirect leads to another origin, ${to.origin}, so it was not followed.`;
  if (send.secretBody && sameRequest.body.length > 0) {
    return `The redirect leads to another origin, ${to.origin}. It was not followed, since the request holds a credential.`;
  }
  for (const [name, value] of from.searchParams) {
    if (!PROTOCOL_PARAMETER.test(name) && to.searchParams.has(name, value)) to.searchParams.delete(name, value);
  }
  const headers = request.headers.filter(([name]) => PROTOCOL_HEADER.test(name));
  const dropped = headers.length < request.headers.length ? ' to another origin, without credentials' : '';
  return {
    ...next,
    about: { ...about, retry: next.about.retry + dropped },
    request: { ...sameRequest, url: to.href, headers },
    connection: { ...connection, tls: { ca: connection.tls?.ca } },
  };
}
