import type { CallRequest } from '../api/calls';
import { isJsonObject, parseJson, type JsonObject } from '../json/json';
import { extensionsIn } from '../protocol/extensions-in';
import type { Binding, Operation, Version } from '../protocol/wire';
import { wireToText } from '../protocol/wire-text';
import type { RequestHead } from '../recording/frame';
import { UserError } from '../user-error';
import { found } from './contents';
import type { RecordingViews } from './recording-views';

/** Headers that the codec, the transport or sign-in write, and that a recalled request must not pin. */
const DERIVED_HEADER =
  /^(?:host|connection|keep-alive|te|transfer-encoding|content-(?:length|type|encoding)|accept(?:-encoding)?|user-agent|grpc-.*|(?:x-)?a2a-(?:version|extensions))$/i;

/** A recorded request, masked, with its params as 1.0 JSON text. */
export interface RecordedRequest {
  agent: string;
  head: RequestHead;
  body: Uint8Array;
  call?: { binding: Binding; version: Version; operation?: Operation; tenant?: string; params: string };
}

export function recordedRequest({ fold, contents }: RecordingViews, index: number): RecordedRequest {
  const exchange = found(fold.exchanges[index]);
  const { call, request } = exchange;
  return {
    agent: fold.info.agent,
    head: request,
    body: contents.requestBody(exchange).slice(),
    call: call && {
      binding: call.binding,
      version: call.version,
      operation: call.operation,
      tenant: call.tenant,
      params: JSON.stringify(call.written ?? call.params),
    },
  };
}

/** The request to send again: with the settings that were `kept` of it, or else as far as its masked bytes tell. */
export function requestFrom({ agent, head, body, call }: RecordedRequest, kept?: Partial<CallRequest>): CallRequest {
  if (!call) throw new UserError('This exchange is not an A2A call, so it cannot be sent again.');
  const { binding, version, tenant, operation = 'SendMessage' } = call;
  const { tenant: _tenant, ...params } = parseJson(call.params) as JsonObject;
  if (head.registers) removeWebhook(params);
  const recorded = { agent, binding, version, operation, params: JSON.stringify(params, null, 2) };
  if (kept) return { ...recorded, ...kept };

  const headers = head.headers.filter(([name, value]) => !DERIVED_HEADER.test(name) && !value.includes('***'));
  const verbatim = head.edited || !call.operation;
  return {
    ...recorded,
    tenant,
    headers,
    extensions: extensionsIn(head.headers),
    follow: head.registers ? 'push' : undefined,
    wire: verbatim
      ? wireToText({ method: head.method, url: head.url, headers: head.headers, body }, binding)
      : undefined,
  };
}

/** Each call gets a config of its own. */
function removeWebhook(params: JsonObject): void {
  if (isJsonObject(params.configuration)) delete params.configuration.taskPushNotificationConfig;
  else for (const member of ['id', 'url', 'token', 'authentication']) delete params[member];
}
