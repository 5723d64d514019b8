import type { WireText } from '../api/calls';
import { toBytes, toText } from '../bytes';
import { isJsonObject } from '../json/json';
import { UserError } from '../user-error';
import { dialectOf } from './dialects';
import { readJsonBody } from './json-body';
import { GRPC_SERVICES, grpcRouteOf, type RouteMatch } from './operations';
import { readProtobuf } from './protobuf/decode-protobuf';
import { encodeProtobuf } from './protobuf/encode-protobuf';
import { shapeOf, type Shape } from './schema/shapes';
import type { Binding, WireRequest } from './wire';

export function requireGrpcRoute(url: string): RouteMatch {
  const match = grpcRouteOf(url);
  if (match) return match;
  const example = `/${GRPC_SERVICES['1.0']}/SendMessage`;
  throw new UserError(`${url} does not end in an A2A gRPC method, such as ${example}.`, 'usage');
}

function grpcRequestShape(url: string): Shape {
  const { version, route } = requireGrpcRoute(url);
  return shapeOf(dialectOf('grpc', version), route.request);
}

/** A request as editable text. A gRPC body becomes ProtoJSON. */
export function wireToText(request: WireRequest, binding: Binding): WireText {
  if (binding !== 'grpc') return { ...request, body: toText(request.body) };
  const { json, fault } = readProtobuf(request.body, grpcRequestShape(request.url));
  if (fault) throw new UserError(`The request ${fault}.`);
  return { ...request, body: JSON.stringify(json) };
}

export function textToWire(text: WireText, binding: Binding): WireRequest {
  if (binding !== 'grpc') return { ...text, body: toBytes(text.body) };
  const { json, fault = 'is not a JSON object' } = readJsonBody(text.body.trim() || '{}');
  if (!isJsonObject(json)) throw new UserError(`The body ${fault}, so it cannot become a gRPC message.`, 'usage');
  return { ...text, body: encodeProtobuf(json, grpcRequestShape(text.url)) };
}
