import type { JsonObject } from '../../../shared/json/json';
import type { Operation } from '../../../shared/protocol/wire';
import { conclusive, expectRefusal, isUnrouted, outcomeOf } from '../answers';
import { cancel, currentState, finishedTask, inventedId, liveTask, mayBeMisshapen, send } from '../own-tasks';
import { need, type Probe } from '../probe';
import type { Trial } from '../trial';
import { configCalls } from './push-configs';

async function callsOnTask(trial: Trial, id: string): Promise<[Operation, JsonObject][]> {
  const { streaming, pushNotifications } = trial.check.agent;
  const calls: [Operation, JsonObject][] = [
    ['GetTask', { id }],
    ['CancelTask', { id }],
  ];
  // 0.3 lists no errors for its optional operations.
  if (trial.target.endpoint.version === '0.3') return calls;
  if (streaming) calls.push(['SubscribeToTask', { id }]);
  return pushNotifications ? [...calls, ...(await configCalls(trial, id))] : calls;
}

export const TASK_PROBES: Probe[] = [
  {
    rule: 'task/not-found-error',
    title: 'An unknown task is not found',
    async run(trial) {
      for (const [operation, params] of await callsOnTask(trial, inventedId(trial))) {
        const answer = await trial.call(operation, params);
        const name = answer.error?.name;
        const refusedUrl = operation === 'CreateTaskPushNotificationConfig' && name === 'InvalidParamsError';
        const lacking = name === 'UnsupportedOperationError' || name === 'PushNotificationNotSupportedError';
        if (refusedUrl || lacking || isUnrouted(trial, answer) || mayBeMisshapen(trial, answer)) {
          trial.doubt(`${operation} ${outcomeOf(answer)}, which may not be about the task.`);
        } else expectRefusal(trial, `${operation} for an unknown task`, answer, 'TaskNotFoundError');
      }
    },
  },
  {
    rule: 'cancel/not-idempotent',
    title: 'A second cancel changes nothing',
    async run(trial) {
      const task = await cancel(trial, await liveTask(trial, 'long'));
      need(task.state === 'canceled', `The first cancel left the task ${task.state}.`);
      const again = conclusive(await trial.call('CancelTask', { id: task.id }));
      if (again.error?.name === 'TaskNotFoundError') return trial.judge(true, '', again);
      const harmless = !again.error || again.error.name === 'TaskNotCancelableError';
      trial.judge(harmless, `A second CancelTask ${outcomeOf(again)}.`, again);
      const { state } = again.task ?? (await currentState(trial, task));
      trial.judge(state === 'canceled', `A second CancelTask turned the canceled task ${state}.`, again);
    },
  },
];

/** An agent that fails these changes the finished task. */
export const FINISHED_TASK_PROBES: Probe[] = [
  {
    rule: 'cancel/terminal-task',
    title: 'A finished task cannot be cancelled',
    passive: 'errors',
    async run(trial) {
      const { id, state } = await finishedTask(trial);
      need(state !== 'canceled', 'The ordinary message leads to no task that finishes by itself.');
      const answer = await trial.call('CancelTask', { id });
      need(!isUnrouted(trial, answer), `CancelTask ${outcomeOf(answer)}.`);
      expectRefusal(trial, 'CancelTask for a finished task', answer, 'TaskNotCancelableError');
    },
  },
  {
    rule: 'send/terminal-task',
    title: 'A finished task takes no message',
    passive: 'errors',
    async run(trial) {
      const { id, contextId } = await finishedTask(trial);
      const errors = trial.target.endpoint.version === '1.0' ? ['UnsupportedOperationError'] : [];
      expectRefusal(trial, 'A message to a finished task', await send(trial, { taskId: id, contextId }), ...errors);
    },
  },
];
