import type { CallRequest } from '../../shared/api/calls';
import { sendsMessage } from '../../shared/protocol/wire';
import { messageOf, UserError } from '../../shared/user-error';
import { updateTab } from '../app/tab-store';
import { host } from '../host/host';
import { attempt } from '../ui';
import { withFilesInlined } from './attached-files';
import { blankAnswer, shownDraft } from './draft/answer';
import { withoutMessageKeys } from './draft/call-request';
import { continuationOf } from './draft/continuation';
import { paramAt, textOf } from './draft/params';
import { prepareRequest, withRecovery } from './prepare-request';
import { requestData, setActivity, useActivity, type RequestData } from './request-data';

/** Starts a call and shows its recording in the tab. A refusal is shown in the tab as well. */
export async function startInTab(
  tabId: string,
  makeRequest: () => CallRequest | Promise<CallRequest>,
  agent = requestData(tabId)?.agent,
): Promise<void> {
  if (useActivity.getState()[tabId]?.starting) return;
  const starting = new AbortController();
  setActivity(tabId, { starting, refusal: undefined });
  try {
    const before = requestData(tabId)?.draft.params;
    const request = await makeRequest();
    const { recordingId, exchange } = await withRecovery(await withFilesInlined(request), (whole) =>
      startUnlessStopped(whole, starting.signal),
    );
    const contextId = textOf(paramAt(request, ['message', 'contextId'])) || undefined;
    const sent = { exchange, operation: request.operation };
    updateTab<RequestData>(tabId, (data) => ({
      // A call about the task, such as Cancel, does not replace the message as the thing to resend.
      ...(recordingId !== data.recordingId && { recordingId, agent, sent }),
      ...(sendsMessage(request.operation) && {
        sent,
        contextId,
        fresh: undefined,
        answer: data.draft.params === before ? blankAnswer(data.draft) : undefined,
      }),
    }));
  } catch (error) {
    const code = error instanceof UserError ? error.code : undefined;
    if (!starting.signal.aborted) setActivity(tabId, { refusal: { message: messageOf(error), code } });
  } finally {
    setActivity(tabId, { starting: undefined });
  }
}

function startUnlessStopped(request: CallRequest, signal: AbortSignal): ReturnType<typeof host.engine.calls.start> {
  signal.throwIfAborted();
  const startId = crypto.randomUUID();
  signal.addEventListener('abort', () => attempt(() => host.engine.calls.abandon({ startId })));
  return host.engine.calls.start({ ...request, startId });
}

/** The tab's request as Send would make it now. */
export async function requestOfTab(tabId: string): Promise<CallRequest> {
  const data = requestData(tabId)!;
  const { recordingId } = data;
  // A recording that was deleted from history leaves nothing to continue.
  const overview = recordingId
    ? await host.engine.recordings.overview({ recordingId }).catch(() => undefined)
    : undefined;
  const draft = shownDraft(data, overview);
  return prepareRequest(draft, continuationOf(draft, data, overview));
}

export function sendDraft(tabId: string): Promise<void> {
  return startInTab(tabId, () => requestOfTab(tabId), requestData(tabId)?.draft.agent);
}

export type MessageIdChoice = 'new' | 'same';

/** A repeat with the same id, or to the same task, belongs on the same timeline. */
export function resendInTab(
  tabId: string,
  source: { recordingId: string; exchange: number },
  messageId: MessageIdChoice,
): Promise<void> {
  return startInTab(tabId, async () => {
    const [recalled, { summary }] = await Promise.all([
      host.engine.calls.recall(source),
      host.engine.recordings.overview({ recordingId: source.recordingId }),
    ]);
    const joins = messageId === 'same' || paramAt(recalled, ['message', 'taskId']);
    const recordingId = joins && summary.kind === 'call' ? source.recordingId : undefined;
    if (messageId === 'same') return { ...recalled, recordingId };
    return { ...withoutMessageKeys(recalled, ['messageId']), wire: withNewMessageId(recalled.wire), recordingId };
  });
}

function withNewMessageId(wire: CallRequest['wire']): CallRequest['wire'] {
  return wire && { ...wire, body: wire.body.replace(/("message_?[iI]d"\s*:\s*)"[^"]*"/, `$1"${crypto.randomUUID()}"`) };
}
