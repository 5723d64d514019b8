import type { CallRequest } from '../../shared/api/calls';
import { messageOf } from '../../shared/user-error';
import { requestFrom } from '../../shared/views/recorded-request';
import type { Core } from '../engine/core';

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
  const [recorded, kept] = await Promise.all([
    core.recorder.request(recordingId, exchange),
    core.recorder.getDocument('request', `${recordingId}/${exchange}`),
  ]);
  if (!kept) return requestFrom(recorded);
  return requestFrom(recorded, JSON.parse(await core.secrets.unseal(kept)) as Partial<CallRequest>);
}
