import { create } from 'zustand';
import type { CheckResult } from '../../shared/collections/run-results';
import { messageOf } from '../../shared/user-error';
import { useAgents } from '../app/agent-store';
import { useTabs } from '../app/tab-store';
import type { Draft } from '../composer/draft/draft';
import { requestData, requestTabs } from '../composer/request-data';
import { host } from '../host/host';
import { engine, scoped } from './collection-store';
import { placeOf } from './prepare-saved';
import { checksOf, linkOf, NO_CHECKS } from './saved-link';

interface Verdict {
  recordingId: string;
  exchange: number;
  /** The tab's checks as they were when they were made. */
  checks?: string;
  results?: CheckResult[];
  problem?: string;
}

/** By tab: how its own request fared. An answer or a Cancel that follows is not judged by that request's checks. */
export const useVerdicts = create<Record<string, Verdict | undefined>>(() => ({}));

export async function judgeTab(tabId: string): Promise<void> {
  const [verdict, draft] = [useVerdicts.getState()[tabId], requestData(tabId)?.draft];
  if (!verdict || !draft || (!linkOf(draft) && checksOf(draft) === NO_CHECKS)) return;
  const { recordingId, exchange } = verdict;
  const [place, checks] = [placeOf(draft), checksOf(draft)];
  const made = await engine.check({ ...(place && scoped(place)), checks, recordingId, exchange }).then(
    (results) => results && { results },
    (error: unknown) => ({ problem: messageOf(error) }),
  );
  const latest = useVerdicts.getState()[tabId];
  if (!made || latest?.recordingId !== recordingId || latest.exchange !== exchange) return;
  useVerdicts.setState({ [tabId]: { recordingId, exchange, checks, ...made } });
}

/** Once a saved request has been sent, its agent joins the list, and the tab can offer that agent's interfaces. */
function listAgentOf(draft: Draft): void {
  const address = linkOf(draft)?.agent;
  if (address !== draft.agent || useAgents.getState().agents.some((agent) => agent.address === address)) return;
  // An agent that is called without a card stays unlisted.
  host.engine.agents.connect({ address }).catch(() => undefined);
}

/** Makes checks and captures as soon as a call ends, whether or not its tab is in view. */
export function judgeSentRequests(): void {
  const seen = new Map(requestTabs().map(({ id, data }) => [id, data.sent]));
  const asked = new Set<string>();
  useTabs.subscribe(() => {
    for (const { id, data } of requestTabs()) {
      const { sent, recordingId } = data;
      const isNew = seen.has(id) && seen.get(id) !== sent;
      seen.set(id, sent);
      if (!isNew || !sent || !recordingId) continue;
      const namesTask = sent.operation === data.draft.operation && data.draft.params.includes('"taskId"');
      if (asked.has(recordingId) && !namesTask) continue;
      asked.add(recordingId);
      useVerdicts.setState({ [id]: { recordingId, exchange: sent.exchange } });
      void judgeTab(id);
      listAgentOf(data.draft);
    }
  });
  host.on('recordingChanged', ({ recordingId, summary }) => {
    if (summary.status === 'live') return;
    for (const [id, verdict] of Object.entries(useVerdicts.getState())) {
      if (verdict?.recordingId === recordingId && verdict.checks === undefined) void judgeTab(id);
    }
  });
}
