import { create } from 'zustand';
import type { Operation } from '../../shared/protocol/wire';
import { tabsOfKind, type Tab } from '../app/tab-store';
import type { Answerable } from './draft/answer';

export const REQUEST_TAB = 'request';

/** What a request tab keeps between launches. */
export interface RequestData extends Answerable {
  section?: string;
  /** The address box names the agent itself, rather than an address from its card. */
  direct?: boolean;
  /** The recording's latest message, or else its first call. */
  sent?: { exchange: number; operation: Operation };
}

export function requestTabs(): Tab<RequestData>[] {
  return tabsOfKind<RequestData>(REQUEST_TAB);
}

export function requestData(tabId: string): RequestData | undefined {
  return requestTabs().find(({ id }) => id === tabId)?.data;
}

interface Activity {
  /** Until the engine has taken or refused the call. Aborting it gives the call up. */
  starting?: AbortController;
  refusal?: { message: string; code?: string };
  /** The Message box takes the focus when it is next shown. */
  wantsFocus?: boolean;
}

/** By tab. */
export const useActivity = create<Record<string, Activity>>(() => ({}));

export function setActivity(tabId: string, change: Activity): void {
  useActivity.setState((all) => ({ [tabId]: { ...all[tabId], ...change } }));
}
