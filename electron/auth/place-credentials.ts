import type { Placement } from '../../shared/auth/credential';
import { headerFields, urlFields } from '../../shared/masking/credential-fields';
import { fieldsAt, grpcPathsOf } from '../../shared/masking/protobuf-fields';
import { headerNameProblem, headerValue, isHeaderName, mergeHeaders } from '../../shared/protocol/wire';
import type { Header, WireRequest } from '../../shared/protocol/wire';
import { UserError } from '../../shared/user-error';
import { asBuffer } from '../system/buffers';

export const isMask = (value: string): boolean => /^\*{3,}$/.test(value);
const isMasked = (header: Header): boolean =>
  headerFields(header).some(({ value }) => isMask(value)) || isMask(header[1]);

/** The lengths of the runs of stars that are long enough to stand for a secret. */
export function starRunsIn(text: string): number[] {
  return [...new Set(text.match(/\*{8,}/g)?.map((run) => run.length))];
}

function withQuery(request: WireRequest, { name, value }: Placement): WireRequest {
  const url = new URL(request.url);
  const given = url.searchParams.get(name);
  if (given !== null && !isMask(given)) return request;
  // The other parameters keep their spelling, which URLSearchParams would change.
  const others = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !new URLSearchParams(pair).has(name));
  url.search = [...others, `${encodeURIComponent(name)}=${encodeURIComponent(value)}`].join('&');
  return { ...request, url: url.href };
}

export function checkPlacement({ in: place, name, value }: Placement): void {
  if (place === 'query' ? !name : !isHeaderName(name)) {
    throw new UserError(name ? `“${name}” cannot be the name of a ${place}.` : 'The API key needs a name.', 'usage');
  }
  if (place !== 'query' && /[^\t -~]/.test(value)) {
    throw new UserError(
      `The credential for ${name} holds a line break or another character that a header cannot carry.`,
      'usage',
    );
  }
}

/** Adds one credential. A header that the user wrote, or removed, wins over it, unless it holds only a mask. */
export function placeCredential(
  request: WireRequest,
  placement: Placement,
  customHeaders: readonly Header[],
): WireRequest {
  checkPlacement(placement);
  // A gRPC call has no query, so metadata is the only place for such a key.
  if (placement.in === 'query' && !grpcPathsOf(request.url)) return withQuery(request, placement);
  const name = placement.in === 'cookie' ? 'Cookie' : placement.name;
  const given = headerValue(request.headers, name) ?? headerValue(customHeaders, name);
  let { value } = placement;
  if (placement.in === 'cookie' && given !== '') {
    const others = (given?.split(/;\s*/) ?? []).filter((pair) => !pair.startsWith(`${placement.name}=***`));
    if (others.some((pair) => pair.startsWith(`${placement.name}=`))) return request;
    value = [...others, `${placement.name}=${value}`].join('; ');
  } else if (given !== undefined && !isMasked([name, given])) return request;
  return { ...request, headers: mergeHeaders(request.headers, [[name, value]]) };
}

export function maskedSecretError(where: string): UserError {
  return new UserError(
    `${where} holds a mask, not the secret, which is no longer held. Enter it again.`,
    'masked-secret',
  );
}

function holdsMaskedPushSecret({ url, body }: WireRequest): boolean {
  const bytes = asBuffer(body);
  if (!bytes.includes('***')) return false;
  const grpc = grpcPathsOf(url);
  if (grpc) return fieldsAt(body, grpc.request, 'push').some(({ value }) => isMask(value));
  const text = bytes.toString('latin1');
  return /PushNotification/i.test(url + text) && /"(token|credentials)"\s*:\s*"\*{3,}"/.test(text);
}

/** What undici and grpc-js would refuse in words of their own, once the request is already recorded. */
export function checkHeaders(headers: readonly Header[]): void {
  for (const [name, value] of headers) {
    const problem = headerNameProblem([name, value]);
    if (problem) throw new UserError(problem, 'usage');
    if (/[^\t -~\x80-\xff]/.test(value))
      throw new UserError(`The ${name} header holds a line break or a character that a header cannot carry.`, 'usage');
  }
}

export function refuseMasks(request: WireRequest): void {
  const { url, headers } = request;
  if (holdsMaskedPushSecret(request)) throw maskedSecretError('The push config');
  const masked = headers.find(isMasked);
  if (masked) throw maskedSecretError(`The ${masked[0]} header`);
  if (urlFields(url).some(({ value }) => isMask(value))) throw maskedSecretError('The URL');
}
