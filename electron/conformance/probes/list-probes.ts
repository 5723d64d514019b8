import { formatCount } from '../../../shared/format';
import type { JsonObject } from '../../../shared/json/json';
import type { ListTasksResponse } from '../../../shared/protocol/model';
import { isTerminal } from '../../../shared/protocol/states';
import { conclusive, expectRefusal, outcomeOf, resultOf, succeeded } from '../answers';
import type { Answer } from '../conformance-jobs';
import { cancel, finishedTask, inventedId, send, settle } from '../own-tasks';
import { need, type Probe } from '../probe';
import type { Trial } from '../trial';

/** The values that §6.5 shows being refused. */
const INVALID: [string, JsonObject][] = [
  ['a pageSize of 150', { pageSize: 150 }],
  ['a negative historyLength', { historyLength: -5 }],
  ['an unknown status', { status: 'TASK_STATE_RUNNING' }],
];

export function idsIn(page: Answer): string[] {
  return (resultOf<ListTasksResponse>(page).tasks ?? []).map(({ id = '' }) => id);
}

/** A context with two finished tasks of ours and no others, which stays the same while it is paged through. */
async function stableContext(trial: Trial): Promise<{ contextId: string; ids: string[] }> {
  const { id, contextId } = await finishedTask(trial);
  need(contextId, 'The task has no context to list.');
  const { task: opened } = succeeded('A second message in the context', await send(trial, { contextId }));
  need(opened && opened.id !== id, 'A second message in the context opened no second task.');
  const second = await settle(trial, opened);
  if (!isTerminal(second.state)) await cancel(trial, second);
  const ids = idsIn(succeeded('ListTasks', await trial.call('ListTasks', { contextId })));
  const exact = ids.length === 2 && ids.includes(id) && ids.includes(second.id);
  need(exact, `ListTasks gave ${formatCount(ids.length, 'task')} for a context with two.`);
  return { contextId, ids };
}

export const LIST_PROBES: Probe[] = [
  {
    rule: 'list/cursor-broken',
    title: 'Paging gives each task once',
    async run(trial) {
      const { contextId, ids } = await stableContext(trial);
      const seen: string[] = [];
      for (let pageToken: string | undefined, pages = 1; ; pages++) {
        const page = conclusive(await trial.call('ListTasks', { contextId, pageSize: 1, pageToken }));
        if (page.error) return trial.judge(false, `The request for page ${pages} ${outcomeOf(page)}.`, page);
        const { nextPageToken, totalSize } = resultOf<ListTasksResponse>(page);
        const listed = idsIn(page);
        need(listed.length <= 1, 'The agent ignores pageSize, so there is only one page.');
        if (listed.some((id) => seen.includes(id))) return trial.judge(false, `Page ${pages} repeats a task.`, page);
        if (totalSize && totalSize !== ids.length) {
          return trial.judge(false, `Page ${pages} gives a totalSize of ${totalSize} for two tasks.`, page);
        }
        seen.push(...listed);
        pageToken = nextPageToken;
        if (!pageToken) {
          const failure = `The pages end after ${formatCount(seen.length, 'task')} of two.`;
          return trial.judge(seen.length === ids.length, failure, page);
        }
        if (pages > 5) return trial.judge(false, `After ${pages} pages for two tasks there is still a next one.`, page);
      }
    },
  },
  {
    rule: 'list/invalid-accepted',
    title: 'An invalid list request is refused',
    passive: 'errors',
    async run(trial) {
      const { finished, endpoint } = trial.target;
      const contextId = (typeof finished === 'object' && finished.contextId) || inventedId(trial);
      succeeded('ListTasks', await trial.call('ListTasks', { contextId }));
      for (const [what, params] of INVALID) {
        // Protobuf has no way to write the name of a state that does not exist.
        if (params.status && endpoint.binding === 'grpc') continue;
        expectRefusal(trial, `ListTasks with ${what}`, await trial.call('ListTasks', { contextId, ...params }));
      }
    },
  },
];
