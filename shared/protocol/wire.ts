export const BINDINGS = ['jsonrpc', 'rest', 'grpc'] as const;
export type Binding = (typeof BINDINGS)[number];

export const VERSIONS = ['1.0', '0.3'] as const;
export type Version = (typeof VERSIONS)[number];

export type Dialect = '1.0' | '0.3-jsonrpc' | '0.3-protojson';

export const OPERATIONS = [
  'SendMessage',
  'SendStreamingMessage',
  'GetTask',
  'ListTasks',
  'CancelTask',
  'SubscribeToTask',
  'CreateTaskPushNotificationConfig',
  'GetTaskPushNotificationConfig',
  'ListTaskPushNotificationConfigs',
  'DeleteTaskPushNotificationConfig',
  'GetExtendedAgentCard',
] as const;
export type Operation = (typeof OPERATIONS)[number];

export const BINDING_LABELS: Record<Binding, string> = { jsonrpc: 'JSON-RPC', rest: 'HTTP+JSON', grpc: 'gRPC' };

/** Such as "JSON-RPC 1.0". */
export function interfaceLabel({ binding, version }: Pick<Endpoint, 'binding' | 'version'>): string {
  return `${BINDING_LABELS[binding]} ${version}`;
}

/** Whether it is SendMessage or SendStreamingMessage. */
export function sendsMessage(operation: string | undefined): boolean {
  return operation?.startsWith('Send') === true;
}

/** One address at which an agent speaks one binding and version. */
export interface Endpoint {
  /** Always absolute. For gRPC it is `http://host:port` or, with TLS, `https://host:port`. */
  url: string;
  binding: Binding;
  version: Version;
  tenant?: string;
  /** JSON pointer to the card field that gave the URL. */
  pointer?: string;
}

export type Header = [name: string, value: string];

/** For gRPC: the URL ends in `/package.Service/Method`, headers are metadata and the body is one bare message. */
export interface WireRequest {
  method: string;
  url: string;
  headers: Header[];
  body: Uint8Array;
}

/** An error under the one name that it has on every binding, such as `TaskNotFoundError`. */
export interface CallError {
  name: string;
  message: string;
  /** The JSON-RPC code, wherever it sat. */
  code?: number;
  httpStatus?: number;
  grpcStatus?: string;
  /** JSON text of `data`, `details` or the decoded gRPC status details. */
  details?: string;
  retryAfter?: string;
}

/** A token (RFC 9110, section 5.1). */
export function isHeaderName(name: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name);
}

/** Why a row that was typed cannot be sent. A row without a name is left out. */
export function headerNameProblem([written]: Header): string | undefined {
  const name = written.trim();
  if (name === '' || isHeaderName(name)) return undefined;
  return `“${name}” cannot be the name of a header: use letters, digits and -, with no colon or space.`;
}

export function headerValue(headers: readonly Header[], name: string): string | undefined {
  const wanted = name.toLowerCase();
  const values = headers.filter(([candidate]) => candidate.toLowerCase() === wanted).map(([, value]) => value);
  return values.length > 0 ? values.join(', ') : undefined;
}

/** `headers`, with each name in `overrides` replaced. An override with an empty value removes the header. */
export function mergeHeaders(headers: readonly Header[], overrides: readonly Header[]): Header[] {
  const replaced = new Set(overrides.map(([name]) => name.toLowerCase()));
  return [...headers.filter(([name]) => !replaced.has(name.toLowerCase())), ...overrides.filter(([, value]) => value)];
}

/** The media type without parameters, in lower case. */
export function essenceOf(mediaType: string | undefined): string {
  return (mediaType ?? '').split(';', 1)[0]!.trim().toLowerCase();
}
