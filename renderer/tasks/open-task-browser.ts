import { openTab } from '../app/tab-store';
import { formatParams } from '../composer/draft/draft';
import { loadFirstPage, TASKS_TAB, type TasksData } from './task-list';

export function openTaskBrowser(address: string): void {
  const draft = { agent: address, operation: 'ListTasks' as const, params: formatParams({ pageSize: 50 }) };
  void loadFirstPage(openTab<TasksData>({ kind: TASKS_TAB, key: address, data: { draft } }));
}
