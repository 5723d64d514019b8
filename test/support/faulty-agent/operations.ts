import { isTerminal } from '../../../shared/protocol/states';
import type { Binding, Operation } from '../../../shared/protocol/wire';
import { Job, type Has, type Listener } from './job';

export class Refusal extends Error {
  constructor(override readonly name: string) {
    super(`${name}, because of the request's message or id.`);
  }
}

export interface Call {
  binding: Binding;
  params: any;
  user: string;
  /** Starts the reply's stream. */
  stream(onHangUp: (listener: Listener) => void): Listener;
}

export interface Site {
  has: Has;
  /** It declares and serves streaming, push and an extended card. */
  capable: boolean;
  jobs: Map<string, Job>;
  closed: AbortSignal;
  card(): object;
}

/** What the faulty agent does, with each fault beside the behaviour that it replaces. */
export function operations({ has, capable, jobs, closed, card }: Site): Record<Operation, (call: Call) => unknown> {
  function refuse(name: string): never {
    throw new Refusal(`${name}Error`);
  }

  function find(id: string, { user, binding }: Call): Job {
    const job = jobs.get(id);
    const wrong = has('task/not-found-error') || (has('binding/not-equivalent') && binding === 'rest');
    if (!job) return refuse(wrong ? 'Internal' : 'TaskNotFound');
    if (job.owner === user || has('auth/cross-identity-access')) return job;
    return refuse(has('auth/existence-leak') ? 'PermissionDenied' : 'TaskNotFound');
  }

  function take(call: Call): Job {
    const { message } = call.params;
    if (!message) refuse('InvalidParams');
    if (!(message.messageId && message.role && message.parts) && !has('send/invalid-accepted')) refuse('InvalidParams');
    if (message.addedInALaterVersion && has('data/unknown-field-rejected')) refuse('InvalidParams');
    if (message.parts?.[0].mediaType && !has('send/undeclared-media-accepted')) {
      refuse(has('send/unsupported-media') ? 'Internal' : 'ContentTypeNotSupported');
    }
    const { taskId, contextId } = message;
    const isNew = !taskId || (!jobs.has(taskId) && has('send/unknown-task'));
    const job = isNew ? new Job(call.user, has, closed, taskId, contextId) : find(taskId, call);
    if (isTerminal(job.state) && !has('send/terminal-task')) refuse('UnsupportedOperation');
    if (contextId && contextId !== job.contextId && !has('send/context-mismatch')) refuse('InvalidParams');
    if (job.state === 'auth-required' && has('auth/required-refuses-message')) refuse('UnsupportedOperation');
    jobs.set(job.id, job);
    job.history.push({ ...message, taskId: job.id, contextId: job.contextId });
    return job;
  }

  const textOf = ({ params }: Call): string => params.message.parts?.[0].text ?? '';

  function listen(job: Job, call: Call) {
    const listener = call.stream((gone) => {
      job.listeners.delete(gone);
      if (has('stream/close-affects-others') && !isTerminal(job.state)) job.setState('CANCELED');
    });
    listener.send({ task: job.view() });
    if (isTerminal(job.state)) listener.end();
    else job.listeners.add(listener);
  }

  function pushJob(call: Call): Job {
    if (!capable && !has('capability/push-undeclared')) refuse('PushNotificationNotSupported');
    return find(call.params.taskId, call);
  }

  function needStreaming() {
    if (!capable && !has('capability/streaming-undeclared')) refuse('UnsupportedOperation');
  }

  return {
    async SendMessage(call) {
      const job = take(call);
      const waits = !call.params.configuration?.returnImmediately || has('send/did-not-return');
      const working = job.work(textOf(call), waits ? 75 : Infinity);
      if (waits) await working;
      return { task: job.view({ artifacts: !has('send/artifacts-missing') }) };
    },
    SendStreamingMessage(call) {
      needStreaming();
      const job = take(call);
      listen(job, call);
      void job.work(textOf(call));
    },
    SubscribeToTask(call) {
      needStreaming();
      const job = find(call.params.id, call);
      if (isTerminal(job.state) && !has('subscribe/terminal-task')) refuse('UnsupportedOperation');
      if (job.state === 'input-required' && has('subscribe/live-task-refused')) refuse('TaskNotFound');
      listen(job, call);
    },
    GetTask(call) {
      const ignored = call.binding === 'rest' && has('rest/query-ignored');
      return find(call.params.id, call).view(ignored ? {} : { historyLength: Number(call.params.historyLength ?? 99) });
    },
    CancelTask(call) {
      const job = find(call.params.id, call);
      if (job.state === 'canceled') return has('cancel/not-idempotent') ? refuse('Internal') : job.view();
      if (isTerminal(job.state) && !has('cancel/terminal-task')) refuse('TaskNotCancelable');
      job.setState('CANCELED');
      return job.view();
    },
    ListTasks({ params, user }) {
      if (has('capability/operation-missing')) refuse('UnsupportedOperation');
      const { contextId, pageToken, status = '', historyLength = 0 } = params;
      const pageSize = Number(params.pageSize ?? 50);
      const invalid = pageSize > 100 || historyLength < 0 || status === 'TASK_STATE_RUNNING';
      if (invalid && !has('list/invalid-accepted')) refuse('InvalidParams');
      const all = [...jobs.values()].filter((job) => job.owner === user && job.contextId === contextId).reverse();
      const end = Number(pageToken ?? 0) + pageSize;
      const tasks = all.slice(end - pageSize, end).map((job) => job.view({ artifacts: false, historyLength: 0 }));
      const nextPageToken = end < all.length ? String(has('list/cursor-broken') ? end - 1 : end) : '';
      return { tasks, nextPageToken, pageSize, totalSize: all.length };
    },
    CreateTaskPushNotificationConfig(call) {
      const job = pushJob(call);
      if (!call.params.url) refuse('InvalidParams');
      if (!has('push/config-lost')) job.configs.set(call.params.id, call.params);
      return call.params;
    },
    GetTaskPushNotificationConfig: (call) =>
      pushJob(call).configs.get(call.params.id) ??
      refuse(has('push/missing-config-error') ? 'Internal' : 'TaskNotFound'),
    ListTaskPushNotificationConfigs: (call) => ({ configs: [...pushJob(call).configs.values()] }),
    DeleteTaskPushNotificationConfig(call) {
      const { configs, ghosts } = pushJob(call);
      const config = configs.get(call.params.id);
      if (!config && has('push/delete-not-idempotent')) refuse('TaskNotFound');
      if (config && has('push/delete-ineffective')) ghosts.push(config);
      configs.delete(call.params.id);
      return {};
    },
    GetExtendedAgentCard() {
      if (!capable && !has('capability/extended-card-undeclared')) refuse('UnsupportedOperation');
      return has('extended-card/not-configured-error') ? refuse('Internal') : card();
    },
  };
}
