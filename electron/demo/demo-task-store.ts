import type { Artifact, ListTasksRequest, ListTasksResponse, Part, Task } from '@a2a-js/sdk';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import { InMemoryTaskStore, type ServerCallContext, type TaskStore } from '@a2a-js/sdk/server';

const MAX_TASKS = 1000;
const MAX_TEXT_PARTS = 64;

/**
 * The SDK loads and saves the task for every event, and its own store copies all of it each time, so a long stream
 * takes quadratic time. This one shares what the SDK never changes in place, and joins long runs of text.
 */
export class DemoTaskStore implements TaskStore {
  private readonly tasks = new Map<string, Task>();

  async load(taskId: string): Promise<Task | undefined> {
    const task = this.tasks.get(taskId);
    return task && copy(task);
  }

  async save(task: Task): Promise<void> {
    this.tasks.set(task.id, copy(task));
    if (this.tasks.size > MAX_TASKS) this.tasks.delete(this.tasks.keys().next().value!);
  }

  async list(params: ListTasksRequest, context: ServerCallContext): Promise<ListTasksResponse> {
    if ((params.historyLength ?? 0) < 0) throw new RequestMalformedError('historyLength must not be negative.');
    const index = new InMemoryTaskStore();
    for (const task of this.tasks.values()) await index.save({ ...task, artifacts: [], history: [] }, context);
    // The bound is inclusive (§3.1.4), and the SDK's comparison is not.
    const after = params.statusTimestampAfter && new Date(Date.parse(params.statusTimestampAfter) - 1).toISOString();
    const page = await index.list({ ...params, statusTimestampAfter: after }, context);
    const tasks = page.tasks.map((listed) => {
      const { history, artifacts } = this.tasks.get(listed.id) ?? listed;
      return { ...listed, history, artifacts: params.includeArtifacts ? artifacts : [] };
    });
    return { ...page, tasks };
  }
}

function copy(task: Task): Task {
  return { ...task, artifacts: task.artifacts.map((artifact) => ({ ...artifact, parts: compact(artifact) })) };
}

function compact({ parts }: Artifact): Part[] {
  if (parts.length <= MAX_TEXT_PARTS || parts.some((part) => part.content?.$case !== 'text')) return parts;
  const value = parts.reduce((text, part) => text + part.content!.value, '');
  return [{ ...parts[0]!, content: { $case: 'text', value } }];
}
