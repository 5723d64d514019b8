import { randomUUID } from 'node:crypto';
import { formatDuration } from '../../../shared/format';
import { isTerminal } from '../../../shared/protocol/states';
import { conclusive, expectRefusal, isUnrouted, observe, outcomeOf, succeeded } from '../answers';
import type { Delivery } from '../conformance-jobs';
import { currentState, finishedTask, liveKinds, liveTask, NO_LIVE_TASK } from '../own-tasks';
import { need, type OwnTask, type Probe } from '../probe';
import type { Trial } from '../trial';
import { listsConfig, needPush, register, type Registered } from './push-configs';

const NEEDS_PATIENCE = 'It needs the long wait for webhooks.';

function taskForConfigs(trial: Trial, preferred?: 'long'): Promise<OwnTask> {
  needPush(trial);
  return liveKinds(trial).length > 0 ? liveTask(trial, preferred) : finishedTask(trial);
}

/** Waits for a notification. Cancelling the task causes one, so that comes first unless there is time to spare. */
async function firstDelivery(trial: Trial, config: Registered): Promise<Delivery> {
  const { moment, events } = trial.check.timing;
  const arrived = async (): Promise<boolean> => (await config.deliveries()).length > 0;
  if (!(await trial.until(arrived, trial.check.request.patient ? events : 0)))
    await trial.call('CancelTask', { id: config.key.taskId });
  need(await trial.until(arrived, moment), 'No notification arrived. The agent may be unable to reach the receiver.');
  return (await config.deliveries())[0]!;
}

export const PUSH_PROBES: Probe[] = [
  {
    rule: 'push/config-lost',
    title: 'A config can be fetched and listed',
    async run(trial) {
      const task = await taskForConfigs(trial);
      const config = await register(trial, task);
      const fetched = conclusive(await trial.call('GetTaskPushNotificationConfig', config.key));
      const listed = conclusive(await trial.call('ListTaskPushNotificationConfigs', { taskId: task.id }));
      const kept = fetched.accepted && listsConfig(listed, config);
      // §3.1.7 keeps a config only until its task ends.
      if (!kept) need(!isTerminal((await currentState(trial, task)).state), NO_LIVE_TASK);
      observe(trial, 'Fetching a new push config', fetched);
      trial.judge(fetched.accepted, `Fetching a config just created ${outcomeOf(fetched)}.`, fetched);
      const failure = listed.error
        ? `Listing the configs ${outcomeOf(listed)}.`
        : 'A config just created is not listed.';
      trial.judge(listsConfig(listed, config), failure, listed);
    },
  },
  {
    rule: 'push/missing-config-error',
    title: 'An unknown config is not found',
    async run(trial) {
      needPush(trial);
      const { id: taskId } = await finishedTask(trial);
      const answer = await trial.call('GetTaskPushNotificationConfig', { taskId, id: randomUUID() });
      const lacking = isUnrouted(trial, answer) || answer.error?.name === 'PushNotificationNotSupportedError';
      need(!lacking, `GetTaskPushNotificationConfig ${outcomeOf(answer)}.`);
      expectRefusal(trial, 'Fetching an unknown push config', answer, 'TaskNotFoundError');
    },
  },
  {
    rule: 'push/delete-ineffective',
    title: 'A deleted config is gone',
    async run(trial) {
      const task = await taskForConfigs(trial, 'long');
      const list = (): ReturnType<Trial['call']> => trial.call('ListTaskPushNotificationConfigs', { taskId: task.id });
      const control = await register(trial, task);
      const config = await register(trial, task);
      need(listsConfig(await list(), config), 'The config was not listed to begin with.');
      succeeded('Deleting the config', await trial.call('DeleteTaskPushNotificationConfig', config.key));
      const listed = conclusive(await list());
      trial.judge(!listsConfig(listed, config), 'A deleted config is still listed.', listed);
      if (isTerminal(task.state)) return trial.doubt(`Later notifications were not tried. ${NO_LIVE_TASK}`);

      // Only news of the cancel is sure to have arisen after the delete.
      const { moment } = trial.check.timing;
      const newsTo = async ({ deliveries }: Registered): Promise<Delivery | undefined> =>
        (await deliveries()).find(({ state }) => state === 'canceled');
      await trial.call('CancelTask', { id: task.id });
      const reached = await trial.until(() => newsTo(control), moment);
      await trial.until(() => newsTo(config), moment / 8);
      const stray = await newsTo(config);
      if (stray) trial.judge(false, 'A deleted config was sent a later notification.', stray);
      else if (!reached) trial.doubt('No notification arrived, so only the list was checked.');
    },
  },
  {
    rule: 'push/delete-not-idempotent',
    title: 'A second delete succeeds',
    async run(trial) {
      const { key } = await register(trial, await taskForConfigs(trial));
      succeeded('Deleting the config', await trial.call('DeleteTaskPushNotificationConfig', key));
      const again = conclusive(await trial.call('DeleteTaskPushNotificationConfig', key));
      observe(trial, 'Deleting a push config again', again);
      trial.judge(again.accepted, `Deleting a config a second time ${outcomeOf(again)}.`, again);
    },
  },
  {
    rule: 'push/no-retry',
    title: 'A failed delivery is tried again',
    waitsOnWebhook: true,
    async run(trial) {
      needPush(trial);
      const { request, timing } = trial.check;
      const task = await liveTask(trial, 'long');
      const control = await register(trial, task);
      const failing = await register(trial, task, 'fail');
      const first = await firstDelivery(trial, failing);
      // Some agents send an event twice to every webhook, which is no retry.
      const copies = async ({ deliveries }: Registered): Promise<number> =>
        (await deliveries()).filter(({ body }) => body === first.body).length;
      const repeated = async (): Promise<boolean> => (await copies(failing)) > Math.max(1, await copies(control));
      const wait = request.patient ? timing.webhook : timing.moment;
      if (await trial.until(repeated, wait)) await trial.pause(timing.moment / 8);
      const retried = await repeated();
      need(retried || request.patient, `No retry came at once. ${NEEDS_PATIENCE}`);
      need(retried || !isTerminal(first.state), 'The only notification was of the end, when a config may be dropped.');
      trial.judge(retried, `A notification answered with 500 was not sent again in ${formatDuration(wait)}.`, first);
    },
  },
  {
    rule: 'push/timeout',
    title: 'A stalled delivery is given up',
    waitsOnWebhook: true,
    async run(trial) {
      needPush(trial);
      const { request, timing } = trial.check;
      need(request.patient, NEEDS_PATIENCE);
      const stalling = await register(trial, await liveTask(trial, 'long'), 'stall');
      const first = await firstDelivery(trial, stalling);
      const gaveUp = await trial.until(async () => !(await stalling.deliveries())[0]!.open, timing.webhook);
      const failure = `The agent was still waiting for the webhook's reply after ${formatDuration(timing.webhook)}.`;
      trial.judge(gaveUp, failure, first);
    },
  },
];
