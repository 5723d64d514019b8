import { create } from 'zustand';
import { isJsonObject, parseJson, type Json } from '../../shared/json/json';
import type { Operation } from '../../shared/protocol/wire';
import { messageOf, UserError } from '../../shared/user-error';
import { tabsOfKind } from '../app/tab-store';
import { formatParams, type Draft } from '../composer/draft/draft';
import { valueAt } from '../composer/draft/json-path';
import { textOf, withParam } from '../composer/draft/params';
import { prepareRequest, withRecovery } from '../composer/prepare-request';
import { host } from '../host/host';
import { taskRowOf, type TaskRow } from './task-row';

export const TASKS_TAB = 'tasks';

export interface TasksData {
  /** A ListTasks request: the filters, and how to reach the agent. */
  draft: Draft;
}

export interface TaskPage {
  rows: TaskRow[];
  total?: number;
  nextToken: string;
}

export interface TaskList {
  /** The request behind the first page. A page token only holds with the filters that gave it. */
  query: Draft;
  /** The token of each page up to this one. The first has none. */
  tokens: string[];
  loading: boolean;
  page?: TaskPage;
  error?: string;
  recordingId?: string;
}

/** By tab. Lists are not kept between launches, and only the user's action fetches one. */
export const useTaskLists = create<Record<string, TaskList>>(() => ({}));

export function aboutTask(draft: Draft, operation: Operation, id: string): Draft {
  return { ...draft, operation, params: formatParams({ id }) };
}

/** Makes a call outside history. An error from the agent is thrown, with its recording in `details`. */
export async function ask(draft: Draft): Promise<{ recordingId: string; reply: Json }> {
  const request = await prepareRequest(draft);
  const { recordingId, json } = await withRecovery(request, (whole) => host.engine.calls.ask(whole));
  const reply = parseJson(json);
  const error = valueAt(reply, ['error']);
  if (!isJsonObject(error)) return { recordingId, reply };
  throw new UserError(`${textOf(error.name)}: ${textOf(error.message)}`, 'failed', { recordingId });
}

function pageOf(result: Json | undefined): TaskPage {
  const tasks = valueAt(result, ['tasks']);
  const total = valueAt(result, ['totalSize']);
  return {
    rows: Array.isArray(tasks) ? tasks.map(taskRowOf) : [],
    total: typeof total === 'number' ? total : undefined,
    nextToken: textOf(valueAt(result, ['nextPageToken'])),
  };
}

export async function loadPage(tabId: string, query: Draft, tokens: string[]): Promise<void> {
  const pending: TaskList = { query, tokens, loading: true, page: useTaskLists.getState()[tabId]?.page };
  useTaskLists.setState({ [tabId]: pending });
  const outcome = await ask(withParam(query, ['pageToken'], tokens.at(-1))).then(
    ({ recordingId, reply }) => ({ recordingId, page: pageOf(valueAt(reply, ['result'])) }),
    (error: unknown) => ({
      error: messageOf(error),
      recordingId: error instanceof UserError ? error.details?.recordingId : undefined,
    }),
  );
  // A slow answer must not replace that of a later question.
  if (useTaskLists.getState()[tabId] !== pending) return;
  useTaskLists.setState({ [tabId]: { query, tokens, loading: false, ...outcome } });
}

export async function loadFirstPage(tabId: string): Promise<void> {
  const tab = tabsOfKind<TasksData>(TASKS_TAB).find(({ id }) => id === tabId);
  if (tab) await loadPage(tabId, tab.data.draft, []);
}
