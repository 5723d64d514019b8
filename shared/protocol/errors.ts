/** gRPC status names, by code. */
export const GRPC_STATUSES = [
  'OK',
  'CANCELLED',
  'UNKNOWN',
  'INVALID_ARGUMENT',
  'DEADLINE_EXCEEDED',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'PERMISSION_DENIED',
  'RESOURCE_EXHAUSTED',
  'FAILED_PRECONDITION',
  'ABORTED',
  'OUT_OF_RANGE',
  'UNIMPLEMENTED',
  'INTERNAL',
  'UNAVAILABLE',
  'DATA_LOSS',
  'UNAUTHENTICATED',
];

export const ERROR_DOMAIN = 'a2a-protocol.org';
export const ERROR_INFO_TYPE = 'type.googleapis.com/google.rpc.ErrorInfo';

export interface ErrorType {
  name: string;
  code: number;
  /** The ErrorInfo reason. */
  reason: string;
  grpc: string;
  http: number;
  /** Defined by A2A rather than by JSON-RPC, so that §5.4 fixes its statuses. */
  isA2a: boolean;
  /** What 1.0.0 gave where 1.0.1 changed it. */
  superseded?: string | number;
}

function errorType(name: string, code: number, grpc: string, http: number, superseded?: string | number): ErrorType {
  const reason = name.replace(/(?<=[a-z])(?=[A-Z])|(?<=JSON)/g, '_').toUpperCase();
  return { name: `${name}Error`, code, reason, grpc, http, isA2a: code > -32100, superseded };
}

export const ERROR_TYPES: ErrorType[] = [
  errorType('TaskNotFound', -32001, 'NOT_FOUND', 404),
  errorType('TaskNotCancelable', -32002, 'FAILED_PRECONDITION', 400, 409),
  errorType('PushNotificationNotSupported', -32003, 'FAILED_PRECONDITION', 400, 'UNIMPLEMENTED'),
  errorType('UnsupportedOperation', -32004, 'FAILED_PRECONDITION', 400, 'UNIMPLEMENTED'),
  errorType('ContentTypeNotSupported', -32005, 'INVALID_ARGUMENT', 400, 415),
  errorType('InvalidAgentResponse', -32006, 'INTERNAL', 500, 502),
  errorType('ExtendedAgentCardNotConfigured', -32007, 'FAILED_PRECONDITION', 400),
  errorType('ExtensionSupportRequired', -32008, 'FAILED_PRECONDITION', 400),
  errorType('VersionNotSupported', -32009, 'FAILED_PRECONDITION', 400, 'UNIMPLEMENTED'),
  errorType('JSONParse', -32700, 'INVALID_ARGUMENT', 400),
  errorType('InvalidRequest', -32600, 'INVALID_ARGUMENT', 400),
  errorType('MethodNotFound', -32601, 'UNIMPLEMENTED', 404),
  errorType('InvalidParams', -32602, 'INVALID_ARGUMENT', 400),
  errorType('Internal', -32603, 'INTERNAL', 500),
];

export function errorTypeNamed(name: string): ErrorType | undefined {
  return ERROR_TYPES.find((type) => type.name === name);
}
