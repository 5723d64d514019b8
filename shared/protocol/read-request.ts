import { isJsonObject, type Json, type JsonObject } from '../json/json';
import type { Report } from '../rules/finding';
import { checkRequest } from './check-request';
import { dialectOf } from './dialects';
import { readJsonBody, type Body } from './json-body';
import { ALL_ROUTES, grpcRouteOf, type RouteMatch } from './operations';
import { readProtobuf } from './protobuf/decode-protobuf';
import { percentDecoded } from './read-error';
import { readParams } from './read-params';
import { shapeOf } from './schema/shapes';
import { headerValue, type Binding, type Dialect, type Operation, type Version, type WireRequest } from './wire';

/** What the sender or the card says. The bytes outrank it. */
export interface RequestHint {
  binding?: Binding;
  version?: Version;
  operation?: Operation;
  /** The interface's tenant, or '' when it has none. Only with it can a REST path's tenant be told from its base. */
  tenant?: string;
}

export interface ReadRequest {
  binding: Binding;
  version: Version;
  operation?: Operation;
  /** The operation's own members, in 1.0 form and of their proper types, without the tenant. */
  params: JsonObject;
  /** To edit and send again: in 1.0, the params with any unknown and ill-typed members. In 0.3, the same as `params`. */
  written: JsonObject;
  requestId?: Json;
  tenant?: string;
  /** The dialect that its params are really written in. */
  dialect?: Dialect;
  /** The interface's URL. */
  baseUrl: string;
  /** The body as it was sent; for gRPC, as ProtoJSON. */
  json?: Json;
}

const REST_ROUTES = ALL_ROUTES.map((match) => ({
  ...match,
  pattern: new RegExp(`${match.route.path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+?)')}/?$`),
}))
  // `/tasks/{id}` also matches `/tasks/{id}:subscribe`, so the longer one goes first.
  .sort((a, b) => b.route.path.length - a.route.path.length);

/** Recognises an A2A request of any version and binding. Undefined for anything else, unless `hint` names a binding. */
export function readRequest(request: WireRequest, hint: RequestHint, report: Report): ReadRequest | undefined {
  if (!URL.canParse(request.url)) return undefined;
  const url = new URL(request.url);
  const stated = headerValue(request.headers, 'a2a-version') ?? url.searchParams.get('A2A-Version') ?? undefined;
  const version = hint.version ?? (stated && !stated.startsWith('0.') ? '1.0' : '0.3');
  const inRequest: Report = (rule, message, pointer) =>
    report(rule, `In the request, ${message.replace(/^(?:The|An?) /, (word) => word.toLowerCase())}`, pointer);
  const grpc = grpcRouteOf(url.pathname);
  const body = grpc
    ? readProtobuf(request.body, shapeOf(dialectOf('grpc', grpc.version), grpc.route.request))
    : request.body.length > 0 && hint.binding !== 'grpc'
      ? readJsonBody(request.body)
      : {};
  const read =
    (grpc && withParams({ binding: 'grpc', baseUrl: url.origin }, grpc, body.json, '', inRequest)) ??
    readJsonRpc(request, body, version, hint, inRequest) ??
    (hint.binding === 'jsonrpc'
      ? undefined
      : readRest(request.method.toUpperCase(), url, body, version, hint, inRequest)) ??
    (hint.binding && {
      binding: hint.binding,
      version,
      operation: hint.operation,
      params: {},
      written: {},
      baseUrl: request.url,
    });
  if (!read) return undefined;
  if (body.json !== undefined) read.json = body.json;
  if (body.fault) inRequest('data/invalid-encoding', `The body ${body.fault}.`, '');
  checkRequest(read, stated, hint.tenant, report);
  return read;
}

function withParams(
  call: Pick<ReadRequest, 'binding' | 'baseUrl' | 'requestId'>,
  match: RouteMatch,
  json: Json | undefined,
  pointer: string,
  report: Report,
): ReadRequest {
  const expected = dialectOf(call.binding, match.version);
  const found = json === undefined ? undefined : readParams(json, match.operation, expected, report, pointer);
  const { tenant, ...params } = found?.params ?? {};
  const { tenant: _tenant, ...written } = match.version === '1.0' && isJsonObject(json) ? json : params;
  const read: ReadRequest = { ...call, version: match.version, operation: match.operation, params, written };
  if (found) read.dialect = found.dialect;
  if (tenant) read.tenant = tenant as string;
  return read;
}

function readJsonRpc(
  { url }: WireRequest,
  { json }: Body,
  version: Version,
  hint: RequestHint,
  report: Report,
): ReadRequest | undefined {
  if (!isJsonObject(json) || typeof json.method !== 'string') return undefined;
  const call = { binding: 'jsonrpc', baseUrl: url, requestId: json.id } as const;
  const match = ALL_ROUTES.find(({ route }) => route.jsonrpc === json.method);
  if (match) return withParams(call, match, json.params ?? {}, '/params', report);
  return hint.binding || /^(?:tasks|message|agent)\//.test(json.method)
    ? { ...call, version, params: {}, written: {} }
    : undefined;
}

function readRest(
  method: string,
  url: URL,
  body: Body,
  version: Version,
  hint: RequestHint,
  report: Report,
): ReadRequest | undefined {
  const matches = REST_ROUTES.filter(
    ({ route, operation, pattern }) =>
      (route.verb === method || (operation === 'SubscribeToTask' && /^(?:GET|POST)$/.test(method))) &&
      pattern.test(url.pathname),
  );
  const match = matches.find((candidate) => candidate.version === version) ?? matches[0];
  if (!match) return undefined;
  const found = match.pattern.exec(url.pathname)!;
  const ids = Object.fromEntries(
    Object.entries(found.groups ?? {}).map(([name, value]) => [name, percentDecoded(value)]),
  );
  const segments = url.pathname.slice(0, found.index).split('/');
  const hasTenant = match.version === '1.0' && hint.tenant && percentDecoded(segments.at(-1)!) === hint.tenant;
  const baseUrl = url.origin + (hasTenant ? segments.slice(0, -1) : segments).join('/');
  const members = body.json ?? (body.fault ? undefined : queryMembers(url, match));
  const json = isJsonObject(members) ? withPathIds(members, ids, match) : members;
  const read = withParams({ binding: 'rest', baseUrl }, match, json, '', report);
  Object.assign(read.params, ids);
  Object.assign(read.written, body.json === undefined ? read.params : ids);
  if (hasTenant) read.tenant = hint.tenant;
  return read;
}

function queryMembers(url: URL, { version, route }: RouteMatch): JsonObject {
  const shape = shapeOf(dialectOf('rest', version), route.request);
  // Other parameters, such as an API key, are no part of the request message.
  const known = [...url.searchParams].filter(([key]) =>
    shape.fields.some(({ name, protoName }) => key === name || key === protoName),
  );
  return Object.fromEntries(
    known.map(([key, value]) => [
      key,
      shape.byName.get(key)?.kind === 'bool' && /^(?:true|false)$/.test(value) ? value === 'true' : value,
    ]),
  );
}

/** The request message that path and body make together. */
function withPathIds(members: JsonObject, ids: Record<string, string>, { version, operation }: RouteMatch): JsonObject {
  if (version === '1.0') return { ...members, ...ids };
  if (operation === 'GetTask') return { name: `tasks/${ids.id}`, ...members };
  return members;
}
