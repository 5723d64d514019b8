import type { CallPreview, CallRequest } from '../api/calls';
import { isJsonObject } from '../json/json';
import { readJsonBody } from '../protocol/json-body';
import { GRPC_SERVICES } from '../protocol/operations';
import { UserError } from '../user-error';
import { grpcMethodOf, protoSource } from './grpc-method';
import { outlineRequest, Variables, type HeaderTemplate } from './outline-request';
import { shellCommand, shellWord, sizeOf, type Template } from './template';

type Line = (Template | string)[];

// Linux refuses an argument above 128 KiB, and a character takes up to three bytes. printf is built in, so it has no limit.
const LONGEST_ARGUMENT = 40_000;

const headerLine = ([name, value]: HeaderTemplate): Line => ['-H', [`${name}: `, ...value]];

function withBody(lines: Line[], body: Template | undefined, inline: string, piped: Line, last: Line = []): string {
  if (!body) return shellCommand([...lines, last]);
  if (sizeOf(body) <= LONGEST_ARGUMENT) return shellCommand([...lines, [inline, body], last]);
  return `printf %s ${shellWord(body)} | ${shellCommand([...lines, piped, last])}`;
}

export function curlSnippet(request: CallRequest, preview: CallPreview): string {
  const { method, url, headers, body, streaming } = outlineRequest(request, preview);
  const options = [
    ...(streaming ? ['--no-buffer'] : []),
    ...(/[[\]{}]/.test(preview.wire.url) ? ['--globoff'] : []),
    ...(method === (body ? 'POST' : 'GET') ? [] : ['-X', method]),
  ];
  // Left to itself, curl would label the body as a form.
  const unlabelled = body && !headers.some(([name]) => /^content-type$/i.test(name)) ? ['-H', 'Content-Type:'] : [];
  const address = /^https?:/i.test(preview.wire.url) ? [url] : ['--url', url];
  return withBody(
    [['curl', '-sS', ...options, ...address], ...headers.map(headerLine), unlabelled],
    body,
    '--data-raw',
    ['--data-binary', '@-'],
  );
}

/** Agents seldom offer reflection, so the command brings the part of the schema that it needs. */
export function grpcurlSnippet(request: CallRequest, preview: CallPreview): string {
  const { headers, body } = outlineRequest(request, preview);
  const method = grpcMethodOf(preview.wire.url);
  const lines = [
    ['grpcurl', ...(method.tls ? [] : ['-plaintext']), '-import-path', '/dev/fd', '-proto', '3'],
    ...headers.map(headerLine),
  ];
  const target = [method.address, `${GRPC_SERVICES[method.version]}/${method.route.grpc}`];
  return `${withBody(lines, body, '-d', ['-d', '@'], target)} 3<<'PROTO'\n${protoSource(method)}\nPROTO`;
}

export function lensSnippet(request: CallRequest, preview: CallPreview): string {
  const { endpoint, credentialHeaders, credentialParameters = [] } = preview;
  if (request.wire)
    throw new UserError('The a2a-lens command cannot send a hand-edited request. Copy it in another form.');
  const variables = new Variables(request);
  const headers = (request.headers ?? [])
    .filter(([name]) => name.trim())
    .map((header) => headerLine(variables.header(header)));
  const signIn = request.auth
    ? [authOptions(request.auth, variables)]
    : credentialHeaders.map((header) =>
        header[1].startsWith('Bearer ')
          ? ['--bearer-env', variables.name('token')]
          : headerLine(variables.credentialHeader(header)),
      );
  const option = (name: string, value: Template | string | number | undefined): Line =>
    value ? [name, typeof value === 'number' ? String(value) : value] : [];
  return shellCommand([
    [
      'a2a-lens',
      'call',
      variables.url(request.agent),
      request.operation,
      '--binding',
      endpoint.binding,
      '--protocol',
      endpoint.version,
    ],
    option('--url', request.url && variables.url(request.url)),
    option('--tenant', request.tenant),
    ...(request.extensions ?? []).map((uri) => option('--extension', uri)),
    ...headers,
    ...signIn,
    ...(request.auth ? [] : credentialParameters).map((name) =>
      authOptions({ type: 'apiKey', in: 'query', name, value: '' }, variables),
    ),
    ...(request.allowOrigins ?? []).map((origin) => option('--allow-origin', origin)),
    option('--timeout', request.timeoutSeconds),
    option('--disconnect-after', request.disconnectAfter),
    option('--rest-media-type', request.restMediaType),
    request.base64FileBytes ? ['--base64-file-bytes'] : [],
    [variables.json(paramsText(request))],
  ]);
}

/** `call` makes one call, so a send that the window would go on to poll has to ask for the early reply itself. */
function paramsText({ params, operation, follow }: CallRequest): string {
  const { json } = readJsonBody(params);
  if (!isJsonObject(json)) return params.trim() || '{}';
  if (operation === 'SendMessage' && (follow === 'poll' || follow === 'push')) {
    json.configuration = { ...(isJsonObject(json.configuration) && json.configuration), returnImmediately: true };
  }
  return JSON.stringify(json, null, 2);
}

function authOptions(auth: NonNullable<CallRequest['auth']>, variables: Variables): Line {
  switch (auth.type) {
    case 'none':
      return [];
    case 'bearer':
      return ['--bearer-env', variables.name('token')];
    case 'basic':
      return ['--user', auth.username, '--password-env', variables.name('password')];
    case 'apiKey':
      return ['--api-key-env', variables.name(auth.name), '--api-key-in', `${auth.in}:${auth.name}`];
    case 'clientCredentials':
      return [
        '--client-id',
        auth.clientId,
        '--client-secret-env',
        variables.name('client secret'),
        ...(auth.tokenUrl ? ['--token-url', auth.tokenUrl] : []),
        ...(auth.scopes ?? []).flatMap((scope) => ['--scope', scope]),
      ];
  }
}
