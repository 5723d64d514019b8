import { NO_BYTES, toBytes } from '../bytes';
import { isJsonObject, type Json, type JsonObject } from '../json/json';
import { UserError } from '../user-error';
import { dialectOf } from './dialects';
import { downgradeParams } from './downgrade';
import { GRPC_SERVICES, OPERATION_INFO, ROUTES, supports, type Route } from './operations';
import { encodeProtobuf } from './protobuf/encode-protobuf';
import { shapeOf } from './schema/shapes';
import type { Binding, CallError, Endpoint, Header, Operation, WireRequest } from './wire';

export interface EncodeOptions {
  requestId: number | string;
  extensions?: string[];
  restMediaType?: string;
  base64FileBytes?: boolean;
  /** Uses the other reading where the specification has two. See `retryReason`. */
  alternate?: boolean;
}

interface Call extends EncodeOptions {
  endpoint: Endpoint;
  operation: Operation;
  route: Route;
  /** In 1.0 form, with the tenant. */
  params: JsonObject;
  /** The same in the endpoint's dialect. */
  message: JsonObject;
}

const ENCODERS: Record<Binding, (call: Call) => WireRequest> = {
  jsonrpc: jsonRpcRequest,
  rest: restRequest,
  grpc: grpcRequest,
};

/** The request that says 1.0 `params` in the endpoint's version and binding. */
export function encodeRequest(
  endpoint: Endpoint,
  operation: Operation,
  params: JsonObject,
  options: EncodeOptions,
): WireRequest {
  if (!supports(endpoint, operation))
    throw new UserError(`A2A ${endpoint.version} has no ${operation}. Choose a 1.0 interface.`, 'usage');
  const route = ROUTES[endpoint.version][operation]!;
  const dialect = dialectOf(endpoint.binding, endpoint.version);
  const addressed = dialect === '1.0' && endpoint.tenant ? { tenant: endpoint.tenant, ...params } : params;
  const message = dialect === '1.0' ? addressed : downgradeParams(operation, params, dialect, options.base64FileBytes);
  return ENCODERS[endpoint.binding]({ ...options, endpoint, operation, route, params: addressed, message });
}

/** Why a failed request deserves one more try with `alternate: true`, if it does. */
export function retryReason(
  endpoint: Endpoint,
  operation: Operation,
  httpStatus: number,
  error?: CallError,
): string | undefined {
  if (endpoint.binding !== 'rest') return undefined;
  // Even TaskNotFound is retried: a server with only the POST route reads the GET as a lookup of the task "ID:subscribe".
  if (operation === 'SubscribeToTask' && (httpStatus === 404 || httpStatus === 405)) {
    const { verb } = ROUTES[endpoint.version].SubscribeToTask!;
    return `${verb} got ${httpStatus}. The specification gives both verbs for subscribing, so trying ${otherVerb(verb)}.`;
  }
  const isLegacyCreate = operation === 'CreateTaskPushNotificationConfig' && endpoint.version === '0.3';
  if (!isLegacyCreate || httpStatus !== 400 || error?.name === 'PushNotificationNotSupportedError') return undefined;
  return 'The config was refused inside a "config" wrapper. 0.3 servers differ on that, so trying it bare.';
}

const otherVerb = (verb: string): string => (verb === 'GET' ? 'POST' : 'GET');

function serviceHeaders({ endpoint, extensions = [] }: Call): Header[] {
  const headers: Header[] = endpoint.version === '1.0' ? [['A2A-Version', '1.0']] : [];
  if (extensions.length === 0) return headers;
  const names = endpoint.version === '1.0' ? ['A2A-Extensions'] : ['X-A2A-Extensions', 'A2A-Extensions'];
  return [...headers, ...names.map((name): Header => [name, extensions.join(',')])];
}

function httpRequest(call: Call, method: string, url: string, body: Json | undefined): WireRequest {
  const isCurrentRest = call.endpoint.binding === 'rest' && call.endpoint.version === '1.0';
  const json = isCurrentRest ? 'application/a2a+json, application/json' : 'application/json';
  const headers: Header[] = [['Accept', OPERATION_INFO[call.operation].streaming ? 'text/event-stream' : json]];
  if (body !== undefined)
    headers.unshift(['Content-Type', (isCurrentRest && call.restMediaType) || 'application/json']);
  headers.push(...serviceHeaders(call));
  return { method, url, headers, body: body === undefined ? NO_BYTES : toBytes(JSON.stringify(body)) };
}

function jsonRpcRequest(call: Call): WireRequest {
  const { endpoint, route, message, requestId } = call;
  const params = route.kindParams === 'Empty' && Object.keys(message).length === 0 ? undefined : message;
  return httpRequest(call, 'POST', endpoint.url, { jsonrpc: '2.0', id: requestId, method: route.jsonrpc, params });
}

function grpcRequest(call: Call): WireRequest {
  const { endpoint, route, message } = call;
  return {
    method: 'POST',
    url: `${new URL(endpoint.url).origin}/${GRPC_SERVICES[endpoint.version]}/${route.grpc}`,
    headers: serviceHeaders(call).map(([name, value]) => [name.toLowerCase(), value]),
    body: encodeProtobuf(message, shapeOf(dialectOf('grpc', endpoint.version), route.request)),
  };
}

function restRequest(call: Call): WireRequest {
  const { endpoint, operation, route, params, alternate } = call;
  const members = { ...call.message };
  const path = `${params.tenant ? '/{tenant}' : ''}${route.path}`.replace(/\{(\w+)\}/g, (_, name: string) => {
    delete members[name];
    return pathSegment(params[name], name, operation);
  });
  const url = new URL(endpoint.url);
  url.pathname = url.pathname.replace(/\/+$/, '') + path;
  const isSubscribe = operation === 'SubscribeToTask';
  if (route.verb === 'POST' && !isSubscribe) {
    const isBare = alternate && isJsonObject(members.config) && endpoint.version === '0.3';
    return httpRequest(call, 'POST', url.href, isBare ? members.config : members);
  }
  if (endpoint.version === '0.3') for (const name of ['name', 'parent']) delete members[name];
  url.search = [url.search.slice(1), ...Object.entries(members).flatMap(queryPairs)].filter(Boolean).join('&');
  return httpRequest(call, isSubscribe && alternate ? otherVerb(route.verb) : route.verb, url.href, undefined);
}

/** RFC 3986 escaping (§11.5). */
function escaped(text: string): string {
  return new URLSearchParams({ '': text })
    .toString()
    .slice(1)
    .replaceAll('+', '%20')
    .replaceAll('*', '%2A')
    .replaceAll('%7E', '~');
}

function pathSegment(value: Json | undefined, name: string, operation: Operation): string {
  if (value === undefined || value === null || value === '') {
    throw new UserError(`${operation} needs "${name}" on HTTP+JSON, where it is part of the URL.`, 'usage');
  }
  if (value === '.' || value === '..') {
    throw new UserError(`"${value}" cannot be the ${name} on HTTP+JSON, because a URL reads it as a folder.`, 'usage');
  }
  return escaped(typeof value === 'string' ? value : JSON.stringify(value));
}

function queryPairs([name, value]: [string, Json | undefined]): string[] {
  if (value === undefined || value === null || value === '') return [];
  const items = Array.isArray(value) ? value : [value];
  return items.map((item) => `${escaped(name)}=${escaped(typeof item === 'string' ? item : JSON.stringify(item))}`);
}
