import { OPERATIONS } from '../protocol/wire';
import { SHORTEST_PATTERN } from './pattern-index';
import { MASK } from './spellings';

const bare = (text: string): string => text.toLowerCase().replace(/[-_/.+:" ]/g, '');

// Words that traffic is made of. Masking one of them everywhere would change what a recording means.
const VOCABULARY = [
  ...OPERATIONS,
  ...'submitted working completed failed canceled cancelled inputRequired rejected authRequired unspecified'
    .split(' ')
    .map((state) => `taskState${state}`),
  ...`roleUser roleAgent roleUnspecified messageId contextId referenceTaskIds artifactId artifactUpdate artifacts
  statusUpdate statusTimestampAfter lastChunk metadata extensions historyLength includeArtifacts nextPageToken pageSize
  totalSize mediaType mimeType filename fileWithBytes fileWithUri configuration acceptedOutputModes returnImmediately
  blocking authentication credentials authorization description supportedInterfaces additionalInterfaces
  protocolBinding protocolVersion preferredTransport provider organization documentationUrl capabilities streaming
  pushNotifications stateTransitionHistory supportsAuthenticatedExtendedCard securitySchemes securityRequirements
  defaultInputModes defaultOutputModes examples signatures protected location apiKeySecurityScheme bearerFormat
  httpAuthSecurityScheme openIdConnectSecurityScheme clientCredentials authorizationCode deviceCode accessToken
  refreshToken clientSecret message/send message/stream tasks/get tasks/cancel tasks/resubscribe httpJson a2aVersion
  a2aExtensions application/json application/a2a+json application/octet-stream application/grpc text/event-stream
  text/plain text/markdown contentType contentLength acceptEncoding userAgent keepAlive noCache identity a2aLens
  type.googleapis.com google.rpc.ErrorInfo a2a-protocol.org well-known/agent-card.json http://localhost
  http://127.0.0.1 password undefined anonymous redacted response`.split(/\s+/),
]
  .map(bare)
  .join(' ');

export function isProtocolWord(text: string): boolean {
  return VOCABULARY.includes(bare(text));
}

/** Whether a value is distinctive enough to be masked wherever it appears, and not only in its own field. */
export function isSearchable(value: string): boolean {
  if (value.length < SHORTEST_PATTERN || new Set(value).size < 4 || value.includes(MASK.repeat(4))) return false;
  // Short numbers and dates turn up by chance in ids and timestamps.
  if (/^[\d.:TZ-]+$/.test(value) && value.replace(/\D/g, '').length < 12) return false;
  return !isProtocolWord(value);
}
