import type { CallRequest } from '../../shared/api/calls';
import { isInterrupted } from '../../shared/protocol/states';
import { sendsMessage } from '../../shared/protocol/wire';
import { currentAgent, useAgents } from '../app/agent-store';
import { activateTab, openTab, updateTab } from '../app/tab-store';
import { host } from '../host/host';
import { withFilesDetached } from './attached-files';
import { blankAnswer } from './draft/answer';
import { withoutMessageKeys } from './draft/call-request';
import { defaultOperation, formatParams, messageParams, startingParams, type Draft } from './draft/draft';
import { readParams } from './draft/params';
import { withMessageText } from './draft/parts';
import { REQUEST_TAB, requestTabs, setActivity, type RequestData } from './request-data';
import { resendInTab, sendDraft, type MessageIdChoice } from './send-request';

interface OpenOptions {
  /** Sends it at once. */
  send?: boolean;
  background?: boolean;
  /** Shows the agent's latest message tab, if it has one, and leaves its draft alone unless `text` is given. */
  reuse?: boolean;
  /** Tabs with one key are the same tab, as for a saved request. */
  key?: string;
}

/** Opens a request tab, by default for the current agent, and returns its id. */
export function openRequest(wanted: Partial<Draft> & { text?: string } = {}, options: OpenOptions = {}): string {
  const { text, agent = currentAgent()?.address ?? '', ...fields } = wanted;
  const { send, background, reuse, key } = options;
  const isReusable = ({ draft }: RequestData): boolean => draft.agent === agent && sendsMessage(draft.operation);
  let id = reuse ? requestTabs().findLast(({ data }) => isReusable(data))?.id : undefined;
  if (id) {
    if (text !== undefined)
      updateTab<RequestData>(id, ({ draft }) => ({ draft: withMessageText(draft, text), answer: undefined }));
    if (!background) activateTab(id);
  } else {
    const known = useAgents.getState().agents.find(({ address }) => address === agent);
    const operation = fields.operation ?? defaultOperation(known);
    const params = fields.params ?? (text === undefined ? startingParams(operation) : messageParams(text));
    const draft = draftOf({ ...fields, agent, operation, params });
    id = openTab<RequestData>({ kind: REQUEST_TAB, key, background, data: { draft, direct: !agent } });
  }
  if (!background) focusMessage(id);
  if (send) void sendDraft(id);
  return id;
}

export function focusMessage(tabId: string): void {
  updateTab<RequestData>(tabId, { section: undefined });
  setActivity(tabId, { wantsFocus: true });
}

/** Consent to send a secret held for one message, and is not carried into the next. */
function draftOf({ recordingId: _recordingId, allowSecretInMessage: _consent, ...request }: CallRequest): Draft {
  const draft = withFilesDetached(request);
  const { params } = readParams(draft.params);
  return params ? { ...draft, params: formatParams(params) } : draft;
}

/** Shows a recording in a request tab that can carry on from it. Returns the tab's id. */
export async function openRecording(recordingId: string): Promise<string> {
  const showing = (): string | undefined => requestTabs().find(({ data }) => data.recordingId === recordingId)?.id;
  const data = showing() ? undefined : await carryOnFrom(recordingId);
  // A double click asks twice.
  const id = showing() ?? openTab({ kind: REQUEST_TAB, data });
  activateTab(id);
  return id;
}

/** The first call of a recording. A request that cannot be read back must not keep its recording from opening. */
export async function recallFirst(recordingId: string): Promise<{ exchange: number; recalled?: CallRequest }> {
  const { items } = await host.engine.recordings.exchanges({ recordingId, offset: 0, limit: 20 });
  const exchange = items.find(({ operation }) => operation)?.index ?? 0;
  return { exchange, recalled: await host.engine.calls.recall({ recordingId, exchange }).catch(() => undefined) };
}

async function carryOnFrom(recordingId: string): Promise<RequestData> {
  const [{ summary, task }, { exchange, recalled }] = await Promise.all([
    host.engine.recordings.overview({ recordingId }),
    recallFirst(recordingId),
  ]);
  const blank: Draft = { agent: summary.agent, operation: 'SendMessage', params: messageParams('') };
  const draft = recalled ? withoutMessageKeys(draftOf(recalled), ['messageId', 'taskId', 'contextId']) : blank;
  const mustReply = isInterrupted(task?.state) && (draft.wire || !sendsMessage(draft.operation));
  const shown = mustReply ? { ...draft, ...blank, wire: undefined } : draft;
  return {
    draft: shown,
    answer: blankAnswer(shown),
    recordingId,
    agent: draft.agent,
    sent: recalled && { exchange, operation: recalled.operation },
  };
}

/** Opens a recorded request in a new tab. It will get a new messageId. */
export async function editAndResend(recordingId: string, exchange: number): Promise<void> {
  openRequest(withoutMessageKeys(await host.engine.calls.recall({ recordingId, exchange }), ['messageId']));
}

export async function resend(recordingId: string, exchange: number, messageId: MessageIdChoice): Promise<void> {
  await resendInTab(await openRecording(recordingId), { recordingId, exchange }, messageId);
}
