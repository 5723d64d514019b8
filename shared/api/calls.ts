import { z } from 'zod';
import { authConfig } from '../auth/auth-config';
import { BINDINGS, OPERATIONS, VERSIONS, type Endpoint, type Header } from '../protocol/wire';
import { method } from './method';

const headers = z.array(z.tuple([z.string(), z.string()]));

/** A request as text. A gRPC body is its message in that version's ProtoJSON. */
const wireText = z.object({ method: z.string(), url: z.string(), headers, body: z.string() });
export type WireText = z.infer<typeof wireText>;

export const callRequest = z.object({
  /** A base URL, a card URL or a card file. With `binding: 'grpc'`, also a bare address that has no card. */
  agent: z.string(),
  binding: z.enum(BINDINGS).optional(),
  version: z.enum(VERSIONS).optional(),
  /** Replaces the address that the card gives. */
  url: z.string().optional(),
  tenant: z.string().optional(),
  operation: z.enum(OPERATIONS),
  /** JSON text in 1.0 names and shapes. A message's id and role are filled in when absent. */
  params: z.string(),
  /** An empty value removes a header that would otherwise be sent, such as A2A-Version. */
  headers: headers.optional(),
  /** URIs to ask for. Those that the card requires are added unless `headers` sets the header itself. */
  extensions: z.array(z.string()).optional(),
  auth: authConfig.optional(),
  /** Origins, besides the agent's own, that may receive its credentials. */
  allowOrigins: z.array(z.string()).optional(),
  /**
   * `poll` asks SendMessage to return at once, then calls GetTask until the task stops. `push` registers the webhook
   * and waits for it. By default only a SendMessage that should have waited is polled; `none` makes just the one call.
   */
  follow: z.enum(['poll', 'push', 'none']).optional(),
  pushVia: z.enum(['inline', 'create']).optional(),
  timeoutSeconds: z.number().positive().optional(),
  /** Hangs up after this many events, to see how the agent takes it. */
  disconnectAfter: z.number().int().positive().optional(),
  /** The request media type on 1.0 HTTP+JSON. */
  restMediaType: z.enum(['application/json', 'application/a2a+json']).optional(),
  /** On 0.3 REST and gRPC, puts base64 text in the bytes field, as the Python SDK expects. */
  base64FileBytes: z.boolean().optional(),
  /** Sent as it is, in place of what `params` would give. Only credentials are added. */
  wire: wireText.optional(),
  /** Sends a message even though it holds a known secret. */
  allowSecretInMessage: z.boolean().optional(),
  /** Adds the call to this recording, so that all sources of one task share a timeline. */
  recordingId: z.string().optional(),
});
export type CallRequest = z.infer<typeof callRequest>;

export interface CallPreview {
  endpoint: Endpoint;
  wire: WireText;
  /** Headers that sign-in will add, with each secret left out. */
  credentialHeaders: Header[];
  /** The names of the keys that sign-in will add to the query. */
  credentialParameters?: string[];
}

export const callsApi = {
  /** Resolves once the request is recorded. A request that cannot be made is rejected and records nothing. */
  start: method(callRequest.extend({ startId: z.string().optional() })).returns<{
    recordingId: string;
    exchange: number;
  }>(),
  /** Gives up a `start` that has not resolved, such as one that waits for the card. It is known by its `startId`. */
  abandon: method(z.object({ startId: z.string() })).returns(),
  /** Makes a call outside history and waits. `json` is the object that `--json` prints. */
  ask: method(callRequest).returns<{ recordingId: string; json: string }>(),
  /** Hangs up on one exchange, or on every call of the recording. The task itself is not cancelled. */
  stop: method(z.object({ recordingId: z.string(), exchange: z.number().optional() })).returns(),
  preview: method(callRequest).returns<CallPreview>(),
  /** The request behind a recorded exchange, to edit and send again. */
  recall: method(z.object({ recordingId: z.string(), exchange: z.number() })).returns<CallRequest>(),
};
