import type { CallRequest } from '../../shared/api/calls';
import { parseJson, type JsonObject } from '../../shared/json/json';
import { messageOf } from '../../shared/user-error';
import { requestFrom } from '../../shared/views/recorded-request';
import { starRunsIn } from '../auth/place-credentials';
import type { Core } from '../engine/core';
import type { CallPlan } from './call-plan';

/** `stars` are the lengths of the runs of stars that the user wrote, which are therefore no masks. */
type Kept = Partial<CallRequest> & { stars?: number[] };

/** Keeps how a request was made, with its credentials sealed. Its params are in the recording, unless masked there. */
export function keepRequest(
  core: Core,
  recordingId: string,
  exchange: number,
  { request, first }: Pick<CallPlan, 'request' | 'first'>,
): void {
  const secret = request.allowSecretInMessage && core.secrets.appearsIn(request.params);
  const params = secret && !request.wire ? JSON.stringify(first.params, null, 2) : undefined;
  const kept: Kept = { ...request, params, recordingId: undefined, stars: starRunsIn(request.params) };
  core.secrets
    .seal(JSON.stringify(kept))
    .then((sealed) => core.recorder.putDocument('request', `${recordingId}/${exchange}`, sealed))
    .catch((error: unknown) => core.emit('notice', { message: messageOf(error) }));
}

/** The request behind an exchange: as it was made in the workspace, or else as far as its masked bytes tell. */
export async function recallRequest(core: Core, recordingId: string, exchange: number): Promise<CallRequest> {
  const [recorded, stored] = await Promise.all([
    core.recorder.request(recordingId, exchange),
    core.recorder.getDocument('request', `${recordingId}/${exchange}`),
  ]);
  const { stars = [], ...kept } = stored ? (JSON.parse(await core.secrets.unseal(stored)) as Kept) : {};
  const request = requestFrom(recorded, stored ? kept : undefined);
  const { message } = parseJson(request.params) as JsonObject;
  core.access.noteMasks(starRunsIn(JSON.stringify(message ?? null)).filter((length) => !stars.includes(length)));
  return request;
}
