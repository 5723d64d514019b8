import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen } from '../../../electron/system/listen';
import { CARD_PATH } from '../../../shared/card/address';
import { encodeErrorReply } from '../../../shared/protocol/encode-error-reply';
import { extensionsIn } from '../../../shared/protocol/extensions-in';
import { readRequest, type ReadRequest } from '../../../shared/protocol/read-request';
import type { Header, Operation } from '../../../shared/protocol/wire';
import type { RuleId } from '../../../shared/rules/finding';
import type { Job, Listener } from './job';
import { operations, Refusal } from './operations';

export const PROMPTS = { long: 'long', input: 'ask', auth: 'auth' };
export const TOKENS = { first: 'first-users-token', second: 'second-users-token' };

const EXTENSION = 'urn:example:ledger:v1';

export interface FaultyAgentOptions {
  /** Each is named for the rule that it breaks. Without any, the agent breaks none. */
  faults?: RuleId[];
  /**
   * `full` has every capability, a required extension and bearer tokens. `plain` has none of these. `legacy` has a 0.3
   * card with two bindings at one URL, and is good only for the grid.
   */
  profile?: 'full' | 'plain' | 'legacy';
  /** Operations that it does not know. */
  lacks?: Operation[];
}

export interface FaultyAgent {
  url: string;
  jobs: Map<string, Job>;
  /** The path of each request so far. */
  requests: string[];
  close(): Promise<void>;
}

/** A 1.0 agent on JSON-RPC and HTTP+JSON whose faults can be switched on one by one. */
export async function startFaultyAgent({
  faults = [],
  profile = 'full',
  lacks = [],
}: FaultyAgentOptions = {}): Promise<FaultyAgent> {
  const has = (fault: RuleId) => faults.includes(fault);
  const capable = profile === 'full';
  const jobs = new Map<string, Job>();
  const requests: string[] = [];
  const closing = new AbortController();
  const table = operations({ has, capable, jobs, card, closed: closing.signal });

  function card() {
    const about = {
      name: 'Ledger Clerk',
      description: 'Keeps the books, as well as its faults allow.',
      version: '1.0.0',
      capabilities: {},
      defaultInputModes: ['text/plain'],
      defaultOutputModes: ['text/plain'],
      skills: [{ id: 'books', name: 'Books', description: 'Keeps them.', tags: ['test'], examples: ['long', 'ask'] }],
    };
    const at = `${url}/a2a`;
    if (profile === 'legacy') {
      const additionalInterfaces = ['JSONRPC', 'HTTP+JSON'].map((transport) => ({ url: at, transport }));
      return { ...about, url: at, protocolVersion: '0.3.0', preferredTransport: 'JSONRPC', additionalInterfaces };
    }
    const supportedInterfaces = [
      { url: at, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
      {
        url: has('card/interface-mismatch') ? `${url}/moved` : at,
        protocolBinding: 'HTTP+JSON',
        protocolVersion: '1.0',
      },
    ];
    if (!capable) return { ...about, supportedInterfaces };
    const extensions = [{ uri: EXTENSION, required: true }];
    return {
      ...about,
      supportedInterfaces,
      capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true, extensions },
      securitySchemes: { staff: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
      securityRequirements: [{ schemes: { staff: { list: [] } } }],
    };
  }

  function checkVersion(stated: string | undefined, { version }: ReadRequest) {
    const asked = has('version/patch-considered') ? stated : stated?.replace(/^(\d+\.\d+)\.\d+$/, '$1');
    const taken =
      profile === 'legacy'
        ? version === '0.3'
        : version === '1.0' &&
          (asked ? asked === '1.0' || has('version/unsupported-accepted') : has('version/empty-not-legacy'));
    if (!taken) throw new Refusal('VersionNotSupportedError');
  }

  function identify({ headers }: IncomingMessage, { operation }: ReadRequest): string {
    const user = headers.authorization?.replace('Bearer ', '') ?? '';
    const open = has(operation === 'GetExtendedAgentCard' ? 'extended-card/unauthenticated' : 'auth/not-enforced');
    if (capable && !open && !Object.values(TOKENS).includes(user)) throw new Refusal('UnauthenticatedError');
    return user;
  }

  function checkExtensions(headers: Header[], response: ServerResponse) {
    const asked = extensionsIn(headers);
    const activated = asked.some(
      (uri) => uri === EXTENSION || (has('extension/version-fallback') && uri.includes(':ledger:')),
    );
    if (activated) response.setHeader('A2A-Extensions', EXTENSION);
    else if (capable && !has('extension/required-not-enforced')) throw new Refusal('ExtensionSupportRequiredError');
    if (has('extension/unknown-rejected') && asked.some((uri) => uri !== EXTENSION))
      throw new Refusal('InvalidParamsError');
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    requests.push(request.url!);
    if (request.url === CARD_PATH) return void response.writeHead(200, JSON_TYPE).end(JSON.stringify(card()));
    const binding = request.url === '/a2a' ? 'jsonrpc' : 'rest';
    const headers = Object.entries(request.headers) as Header[];
    const wire = { method: request.method!, url: url + request.url, headers, body: await buffer(request) };
    const call = readRequest(wire, { binding }, () => {})!;
    const { operation, requestId, version } = call;
    const dropped = has('card/transport-conflict') || (has('rest/route-missing') && operation === 'CancelTask');
    if (binding === 'rest' && (dropped || !operation || !request.url!.startsWith('/a2a/'))) {
      return void response.writeHead(404, { 'content-type': 'text/html' }).end('<h1>Not found</h1>');
    }

    const wrap = (result: unknown) =>
      JSON.stringify(binding === 'rest' ? result : { jsonrpc: '2.0', id: requestId, result });
    function stream(onHangUp: (listener: Listener) => void): Listener {
      const listener = {
        send: (payload: object) => response.writableEnded || response.write(`data: ${wrap(payload)}\n\n`),
        end: () => response.end(),
      };
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.on('close', () => response.writableEnded || onHangUp(listener));
      return listener;
    }
    try {
      const user = identify(request, call);
      if (!operation) throw new Refusal(has('jsonrpc/standard-code') ? 'InternalError' : envelopeError(call));
      if (lacks.includes(operation)) throw new Refusal('MethodNotFoundError');
      checkVersion(request.headers['a2a-version'] as string | undefined, call);
      const params = {
        ...call.written,
        ...call.params,
        ...(call.written.message && { message: call.written.message }),
      };
      if (params.message) checkExtensions(headers, response);
      const status = new URL(wire.url).searchParams.get('status') ?? undefined;
      const result = await table[operation]({ binding, params: { status, ...params }, user, stream });
      const type = binding === 'rest' ? { 'content-type': 'application/a2a+json' } : JSON_TYPE;
      if (!response.headersSent) response.writeHead(200, type).end(wrap(result));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const refusal = REFUSALS[error.name];
      if (refusal) {
        const body = { error: { ...refusal, message: error.message } };
        const reply =
          binding === 'rest' ? body : { jsonrpc: '2.0', id: requestId, error: { code: -32000, message: 'No.' } };
        return void response
          .writeHead(refusal.code, { ...JSON_TYPE, 'www-authenticate': 'Bearer' })
          .end(JSON.stringify(reply));
      }
      const reply = encodeErrorReply({ binding, version, requestId }, error.name, error.message);
      response.writeHead(reply.status, reply.headers.flat()).end(reply.body);
    }
  }

  const server = createServer((request, response) => void serve(request, response));
  const url = `http://127.0.0.1:${await listen(server, '127.0.0.1', 0)}`;
  return {
    url,
    jobs,
    requests,
    async close() {
      closing.abort();
      server.close().closeAllConnections();
    },
  };
}

const JSON_TYPE = { 'content-type': 'application/json' };
const REFUSALS: Record<string, { code: number; status: string }> = {
  UnauthenticatedError: { code: 401, status: 'UNAUTHENTICATED' },
  PermissionDeniedError: { code: 403, status: 'PERMISSION_DENIED' },
};

function envelopeError({ json }: ReadRequest): string {
  if (json === undefined) return 'JSONParseError';
  return (json as { method?: string }).method ? 'MethodNotFoundError' : 'InvalidRequestError';
}
