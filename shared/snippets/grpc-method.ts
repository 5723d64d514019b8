import { dialectOf } from '../protocol/dialects';
import { GRPC_SERVICES, OPERATION_INFO, type RouteMatch } from '../protocol/operations';
import { shapeOf, type Field, type Shape } from '../protocol/schema/shapes';
import { requireGrpcRoute } from '../protocol/wire-text';

export interface GrpcMethod extends RouteMatch {
  /** `host:port`. */
  address: string;
  tls: boolean;
}

const WELL_KNOWN: Record<string, string> = {
  struct: 'google.protobuf.Struct',
  value: 'google.protobuf.Value',
  timestamp: 'google.protobuf.Timestamp',
};

export function grpcMethodOf(url: string): GrpcMethod {
  const { protocol, hostname, port } = new URL(url);
  const tls = protocol === 'https:';
  return { ...requireGrpcRoute(url), address: `${hostname}:${port || (tls ? 443 : 80)}`, tls };
}

/** A .proto file with one method and just the types that it uses, one to a line. */
export function protoSource({ version, operation, route }: RouteMatch): string {
  const declarations = new Map<string, string>();
  const typeOf = (field: Field): string => {
    if (field.message) return declare(field.message);
    if (field.kind !== 'enum') return WELL_KNOWN[field.kind] ?? field.kind;
    const name = field.name === 'role' ? 'Role' : 'TaskState';
    declarations.set(
      name,
      `enum ${name} { ${field.values.map((value, number) => `${value} = ${number};`).join(' ')} }`,
    );
    return name;
  };
  const declare = (shape: Shape): string => {
    // Members of a oneof are declared optional, which is the same on the wire.
    const fields = shape.fields.map((field) => {
      const label = field.list ? 'repeated ' : field.presence || (field.oneof && !field.message) ? 'optional ' : '';
      return `${field.map ? `map<string, ${typeOf(field)}>` : label + typeOf(field)} ${field.name} = ${field.number}; `;
    });
    declarations.set(shape.name, `message ${shape.name} { ${fields.join('')}}`);
    return shape.name;
  };
  const [request, response] = [route.request, route.response].map((name) =>
    declare(shapeOf(dialectOf('grpc', version), name)),
  );
  const [, packageName, service] = /^(.+)\.(\w+)$/.exec(GRPC_SERVICES[version])!;
  return [
    `syntax = "proto3"; package ${packageName};`,
    'import "google/protobuf/struct.proto"; import "google/protobuf/timestamp.proto";',
    `service ${service} { rpc ${route.grpc}(${request}) returns (${OPERATION_INFO[operation].streaming ? 'stream ' : ''}${response}); }`,
    ...declarations.values(),
  ].join('\n');
}
