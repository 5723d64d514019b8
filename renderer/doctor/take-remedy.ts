import { applyChange } from '../../shared/doctor/apply-change';
import type { Change, Remedy } from '../../shared/doctor/diagnosis';
import { sendsMessage } from '../../shared/protocol/wire';
import { useAgents } from '../app/agent-store';
import { connect, useConnection } from '../app/connect';
import type { RecordingSlotProps } from '../app/feature';
import { updateTab } from '../app/tab-store';
import { withoutMessageKeys } from '../composer/draft/call-request';
import { openRequest } from '../composer/open-request';
import { requestTabs, type RequestData } from '../composer/request-data';
import { host } from '../host/host';
import { confirm, toast } from '../ui';

/** Sends a recorded request again as a remedy would have it. With `save`, its address replaces the card's. */
export async function retryWith(
  slot: RecordingSlotProps,
  exchange: number,
  remedy: Remedy,
  save = false,
): Promise<void> {
  const { recordingId, overview, send } = slot;
  if (!(await mayExpose(remedy))) return;
  const recalled = await host.engine.calls.recall({ recordingId, exchange });
  const { url } = remedy.change;
  const overriding = remedy.overrides !== undefined && (save || (url === '' && !recalled.url));
  if (overriding) await setOverride(overview.summary.agent, remedy.overrides!, url);
  const change: Change = overriding ? { ...remedy.change, url: '' } : remedy.change;

  // The composer follows, or its next Send would fail in the same way.
  for (const { id, data } of requestTabs()) {
    if (data.recordingId !== recordingId) continue;
    const fitting = sendsMessage(data.draft.operation) ? change : { ...change, mode: undefined };
    updateTab<RequestData>(id, { draft: applyChange(data.draft, fitting) });
  }
  const request = withoutMessageKeys(applyChange(recalled, change), ['messageId']);
  await send({ ...request, recordingId: sendsMessage(request.operation) ? undefined : recordingId });
}

export async function connectWith(address: string, remedy: Remedy): Promise<void> {
  const { agent, binding, url } = remedy.change;
  if (!(await mayExpose(remedy))) return;
  if (agent) return connect(agent);
  openRequest({ agent: address.trim(), binding, url });
  useConnection.setState({ failure: undefined });
}

/** Without a URL, removes the override. */
async function setOverride(address: string, written: string, url: string | undefined): Promise<void> {
  const before = useAgents.getState().agents.find((agent) => agent.address === address)?.overrides ?? {};
  const { [written]: _, ...others } = before;
  await host.engine.agents.setOverrides({ address, overrides: url ? { ...others, [written]: url } : others });
  const undo = (): Promise<void> => host.engine.agents.setOverrides({ address, overrides: before });
  toast(url ? `Calls now go to ${url}.` : 'Removed the override.', { undo });
}

async function mayExpose({ exposesCredentials }: Remedy): Promise<boolean> {
  if (!exposesCredentials) return true;
  const message = 'Your messages, and any credentials for this agent, will cross the network in the clear.';
  return confirm({ title: 'Go on without TLS?', message, action: 'Go on without TLS', danger: true });
}
