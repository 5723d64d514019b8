import { formatCount } from '../../format';
import type { ListTasksRequest, ListTasksResponse, Task } from '../../protocol/model';
import type { WatcherFactory } from '../watcher';

const DEFAULT_PAGE_SIZE = 50;

/** Whether a page of ListTasks is what was asked for (§3.1.4). */
export const watchLists: WatcherFactory = (report) => ({
  reply({ call }, { result, pointer }) {
    if (call?.operation !== 'ListTasks' || !result) return;
    const asked = call.params as ListTasksRequest;
    const { tasks = [] } = result as ListTasksResponse;
    const limit = Number(asked.pageSize) || DEFAULT_PAGE_SIZE;
    if (limit > 0 && tasks.length > limit) {
      report(
        'list/page-too-large',
        `The page has ${formatCount(tasks.length, 'task')}; its size is ${limit}.`,
        `${pointer}/tasks`,
      );
    }
    tasks.forEach((task, i) => {
      const at = `${pointer}/tasks/${i}`;
      const ignored = ignoredFilter(asked, task);
      if (ignored) report('list/filter-ignored', `Task ${task.id} does not match the ${ignored} filter.`, at);
      if (task.artifacts && String(asked.includeArtifacts) !== 'true') {
        report(
          'list/artifacts-present',
          'A task has "artifacts", although includeArtifacts was not set.',
          `${at}/artifacts`,
        );
      }
      if (timeOf(task) > timeOf(tasks[i - 1])) {
        report('list/order', 'A task is listed below one with an older status.', `${at}/status/timestamp`);
      }
    });
  },
});

function timeOf(task: Task | undefined): number {
  return Date.parse(task?.status?.timestamp ?? '');
}

function ignoredFilter({ contextId, status, statusTimestampAfter }: ListTasksRequest, task: Task): string | undefined {
  if (contextId && task.contextId && task.contextId !== contextId) return 'contextId';
  const state = task.status?.state;
  if (typeof status === 'string' && status !== 'TASK_STATE_UNSPECIFIED' && state && state !== status) return 'status';
  return timeOf(task) < Date.parse(statusTimestampAfter ?? '') ? 'statusTimestampAfter' : undefined;
}
