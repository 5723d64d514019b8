import type { CallRequest } from '../../../shared/api/calls';
import { sendsMessage, type Header } from '../../../shared/protocol/wire';
import { UserError } from '../../../shared/user-error';
import { withContinuation, type Continuation } from './continuation';
import { type Draft } from './draft';
import { assertFinished, withParam } from './params';
import { withoutBlankText } from './parts';

function named(headers: Header[]): Header[] {
  return headers.map(([name, value]): Header => [name.trim(), value]).filter(([name]) => name);
}

export function usesReceiver({ operation, follow }: Draft): boolean {
  return operation === 'CreateTaskPushNotificationConfig' && follow === 'push';
}

/** The call that a draft stands for, with large files still as tokens. */
export function callRequestOf(draft: Draft, continuation: Continuation = {}): CallRequest {
  const { shelved: _shelved, extras: _extras, wire, ...request } = draft;
  if (!draft.agent.trim()) throw new UserError('Choose an agent, or type its address, first.', 'usage');
  if (!wire) assertFinished(draft.params);
  const isMessage = sendsMessage(draft.operation);
  return {
    ...(isMessage ? withContinuation(withoutBlankText(request), continuation) : request),
    url: draft.url?.trim() || undefined,
    headers: draft.headers && named(draft.headers),
    wire: wire && { ...wire, headers: named(wire.headers) },
    follow: isMessage || usesReceiver(draft) ? draft.follow : undefined,
    recordingId: continuation.recordingId,
  };
}

export function withoutMessageKeys<T extends Pick<Draft, 'params' | 'operation'>>(request: T, keys: string[]): T {
  if (!sendsMessage(request.operation)) return request;
  return keys.reduce((rest, key) => withParam(rest, ['message', key], undefined), request);
}
