import type { CallRequest } from '../../shared/api/calls';
import { isJsonObject, parseJson, stringifyJson, type JsonObject } from '../../shared/json/json';
import { extensionsIn } from '../../shared/views/extensions-in';
import { wireToText } from '../../shared/protocol/wire-text';
import { messageOf, UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';

/** Headers that the codec, the transport or sign-in write, and that a recalled request must not pin. */
const DERIVED_HEADER =
  /^(?:host|connection|keep-alive|te|transfer-encoding|content-(?:length|type|encoding)|accept(?:-encoding)?|user-agent|grpc-.*|(?:x-)?a2a-(?:version|extensions))$/i;

/** Keeps how a request was made, with its credentials sealed. Its params are in the recording. */
export function keepRequest(core: Core, recordingId: string, exchange: number, request: CallRequest): void {
  const settings = JSON.stringify({ ...request, params: undefined, recordingId: undefined });
  core.secrets
    .seal(settings)
    .then((sealed) => core.recorder.putDocument('request', `${recordingId}/${exchange}`, sealed))
    .catch((error: unknown) => core.emit('storageNotice', { message: messageOf(error) }));
}

/** The request behind an exchange: as it was made in the workspace, or else as far as its masked bytes tell. */
export async function recallRequest(core: Core, recordingId: string, exchange: number): Promise<CallRequest> {
  const [{ agent, head, body, call }, kept] = await Promise.all([
    core.recorder.request(recordingId, exchange),
    core.recorder.getDocument('request', `${recordingId}/${exchange}`),
  ]);
  if (!call) throw new UserError('This exchange is not an A2A call, so it cannot be sent again.');
  const { binding, version, tenant, operation = 'SendMessage' } = call;
  const { tenant: _tenant, ...params } = parseJson(call.params) as JsonObject;
  if (head.registers) removeWebhook(params);
  const recorded = { agent, binding, version, operation, params: stringifyJson(params, 2) };
  if (kept) return { ...recorded, ...(JSON.parse(await core.secrets.unseal(kept)) as Partial<CallRequest>) };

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
