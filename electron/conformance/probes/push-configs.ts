import type { JsonObject } from '../../../shared/json/json';
import type { PushConfig } from '../../../shared/protocol/model';
import type { Operation } from '../../../shared/protocol/wire';
import type { Hook } from '../../push/hook';
import { resultOf, succeeded } from '../answers';
import type { Answer, Delivery } from '../conformance-jobs';
import { need, type OwnTask } from '../probe';
import type { Trial } from '../trial';

export interface Registered {
  /** The params that name the config at the agent. */
  key: { taskId: string; id: string };
  deliveries(): Promise<Delivery[]>;
}

export function needPush({ check }: Trial): void {
  need(check.agent.pushNotifications, 'The card does not declare push notifications.');
}

export async function register(trial: Trial, { id: taskId }: OwnTask, answer?: Hook['answer']): Promise<Registered> {
  const hook = await trial.openHook(answer);
  const created = await trial.call('CreateTaskPushNotificationConfig', { taskId, ...hook.config });
  const { id = hook.id } = resultOf<PushConfig>(succeeded('Registering the webhook', created));
  // A delivery cannot be sent again, so its evidence names the request that asked for it.
  const { exchange } = created.evidence;
  const deliveries = async (): Promise<Delivery[]> =>
    (await trial.jobs.deliveries(trial.writer.id, hook.id)).map((each) => ({
      ...each,
      evidence: { ...each.evidence, exchange },
    }));
  return { key: { taskId, id }, deliveries };
}

export function listsConfig(answer: Answer, { key }: Registered): boolean {
  return (resultOf<{ configs?: PushConfig[] }>(answer).configs ?? []).some(({ id }) => id === key.id);
}

/** The four operations on configs, for one that points at our receiver. */
export async function configCalls(trial: Trial, taskId: string): Promise<[Operation, JsonObject][]> {
  const { id, config } = await trial.openHook();
  return [
    ['GetTaskPushNotificationConfig', { taskId, id }],
    ['ListTaskPushNotificationConfigs', { taskId }],
    ['DeleteTaskPushNotificationConfig', { taskId, id }],
    ['CreateTaskPushNotificationConfig', { taskId, ...config }],
  ];
}
