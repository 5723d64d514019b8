import type { CallRequest } from '../../shared/api/calls';
import { UserError } from '../../shared/user-error';
import { composerExtensions } from './composer-extensions';
import { callRequestOf } from './draft/call-request';
import type { Continuation } from './draft/continuation';
import type { Draft } from './draft/draft';

/** The call for a draft once every feature has had its say. Large files are still tokens. */
export async function prepareRequest(draft: Draft, continuation?: Continuation): Promise<CallRequest> {
  let request = callRequestOf(draft, continuation);
  for (const extension of composerExtensions) request = (await extension.prepare?.(request, draft)) ?? request;
  return request;
}

/** Makes a call, and makes it again whenever a feature settles a refusal with the user. */
export async function withRecovery<Result>(
  request: CallRequest,
  call: (request: CallRequest) => Promise<Result>,
): Promise<Result> {
  try {
    return await call(request);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    for (const extension of composerExtensions) {
      const again = await extension.recover?.(error, request);
      if (again) return withRecovery(again, call);
    }
    throw error;
  }
}
