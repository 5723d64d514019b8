import http from 'node:http';
import https from 'node:https';
import { isIPv6 } from 'node:net';
import { promisify } from 'node:util';
import { AgentCard } from '@a2a-js/sdk';
import { LegacyA2AService, legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { A2AService, grpcService } from '@a2a-js/sdk/server/grpc';
import { Server, ServerCredentials, type ServerInterceptor } from '@grpc/grpc-js';
import express, { type ErrorRequestHandler, type RequestHandler } from 'express';
import { type Binding, BINDINGS, type Version, VERSIONS } from '../../shared/protocol/wire';
import { listen } from '../system/listen';
import { hushSdk } from './hush-sdk';

export interface SdkServerOptions {
  /** 0, the default, takes any free port. */
  port?: number;
  /** Taken when it is free; otherwise any free port is. */
  grpcPort?: number;
  host?: string;
  /** Such as `/team/agent`. The card and both HTTP bindings are served below it. */
  pathPrefix?: string;
  bindings?: readonly Binding[];
  versions?: readonly Version[];
  /** PEM. With `clientCa`, clients must present a certificate that it signed. */
  tls?: { key: string | Buffer; cert: string | Buffer; clientCa?: string | Buffer };
  /** Runs before the SDK on every HTTP request, with `req.body` already parsed for JSON-RPC. */
  middleware?: RequestHandler[];
  grpcInterceptors?: ServerInterceptor[];
}

/** A type rather than an interface, so that it counts as JSON. */
export type CardInterface = { url: string; protocolBinding: string; protocolVersion: Version };

export interface SdkServer {
  /** The base URL, without a trailing slash. */
  url: string;
  port: number;
  grpcPort: number;
  /** Where each binding listens. gRPC is `host:port`, or `https://host:port` with TLS. */
  addresses: Record<Binding, string>;
  close(): Promise<void>;
}

const CARD_BINDINGS: Record<Binding, string> = { jsonrpc: 'JSONRPC', rest: 'HTTP+JSON', grpc: 'GRPC' };
const MAX_REQUEST_BYTES = 256 * 1024 * 1024;
/** The SDK's own parser refuses more than this. */
const SDK_BODY_LIMIT = 100 * 1024;

/** Serves a request handler of the official SDK. The handler is made once the addresses for its card are known. */
export async function startSdkServer(
  createHandler: (site: { url: string; interfaces: CardInterface[] }) => A2ARequestHandler,
  options: SdkServerOptions = {},
): Promise<SdkServer> {
  const { host = '127.0.0.1', pathPrefix = '', bindings = BINDINGS, versions = VERSIONS, tls } = options;
  hushSdk();

  const app = express().disable('x-powered-by');
  const web = tls
    ? https.createServer({ key: tls.key, cert: tls.cert, ca: tls.clientCa, requestCert: !!tls.clientCa }, app)
    : http.createServer(app);
  const port = await listen(web, host, options.port ?? 0);

  const urlHost = isIPv6(host) ? `[${host}]` : host;
  const grpc = new Server({
    'grpc.max_receive_message_length': MAX_REQUEST_BYTES,
    'grpc.so_reuseport': 0,
    interceptors: options.grpcInterceptors,
  });
  const bind = (wanted: number): Promise<number> =>
    promisify(grpc.bindAsync.bind(grpc))(`${urlHost}:${wanted}`, grpcCredentials(tls));
  const grpcPort = await bind(await portIfFree(host, options.grpcPort));

  const url = `${tls ? 'https' : 'http'}://${urlHost}:${port}${pathPrefix}`;
  const addresses = {
    jsonrpc: `${url}/a2a/jsonrpc`,
    rest: `${url}/a2a/rest`,
    grpc: `${tls ? 'https://' : ''}${urlHost}:${grpcPort}`,
  };
  const interfaces = versions.flatMap((protocolVersion) =>
    bindings.map((binding) => ({ url: addresses[binding], protocolBinding: CARD_BINDINGS[binding], protocolVersion })),
  );
  const requestHandler = createHandler({ url, interfaces });
  const legacyCompat = { enabled: versions.includes('0.3') };
  const served = { requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat };

  app.use(`${pathPrefix}/a2a/jsonrpc`, express.json({ limit: MAX_REQUEST_BYTES }), answerParseError);
  app.use(`${pathPrefix}/a2a/rest`, express.json({ limit: MAX_REQUEST_BYTES, type: isLarge }));
  for (const middleware of options.middleware ?? []) app.use(middleware);
  app.use(
    `${pathPrefix}/.well-known/agent-card.json`,
    agentCardHandler({ agentCardProvider: () => servedCard(requestHandler), legacyCompat, cache: { maxAge: 60 } }),
  );
  if (bindings.includes('jsonrpc')) app.use(`${pathPrefix}/a2a/jsonrpc`, jsonRpcHandler(served));
  if (bindings.includes('rest')) app.use(`${pathPrefix}/a2a/rest`, restHandler(served));
  if (bindings.includes('grpc')) {
    const service = { requestHandler, userBuilder: () => UserBuilder.noAuthentication() };
    if (versions.includes('1.0')) grpc.addService(A2AService, grpcService(service));
    if (versions.includes('0.3')) grpc.addService(LegacyA2AService, legacyGrpcService(service));
  }

  async function close(): Promise<void> {
    grpc.forceShutdown();
    const closed = new Promise((resolve) => web.close(resolve));
    web.closeAllConnections();
    await closed;
  }
  return { url, port, grpcPort, addresses, close };
}

/** Asked beforehand, because grpc-js prints an error of its own when it cannot bind. */
async function portIfFree(host: string, port = 0): Promise<number> {
  if (port === 0) return 0;
  const probe = http.createServer();
  const free = await listen(probe, host, port).catch(() => 0);
  await new Promise((resolve) => probe.close(resolve));
  return free;
}

function grpcCredentials(tls: SdkServerOptions['tls']): ServerCredentials {
  if (!tls) return ServerCredentials.createInsecure();
  const keys = [{ private_key: Buffer.from(tls.key), cert_chain: Buffer.from(tls.cert) }];
  return ServerCredentials.createSsl(tls.clientCa ? Buffer.from(tls.clientCa) : null, keys, !!tls.clientCa);
}

/** The SDK stringifies its typed card as it is, which is not the ProtoJSON that §5.5 asks for. */
async function servedCard(handler: A2ARequestHandler): Promise<AgentCard> {
  const card = await handler.getAgentCard();
  return Object.defineProperty({ ...card }, 'toJSON', { value: () => AgentCard.toJSON(card) });
}

function isLarge(request: http.IncomingMessage): boolean {
  return Number(request.headers['content-length']) > SDK_BODY_LIMIT;
}

const answerParseError: ErrorRequestHandler = (error: Error, _request, response, _next) => {
  response.json({ jsonrpc: '2.0', id: null, error: { code: -32700, message: error.message } });
};
