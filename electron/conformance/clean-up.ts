import type { PushConfig, SendMessageRequest } from '../../shared/protocol/model';
import { isTerminal } from '../../shared/protocol/states';
import { sendsMessage } from '../../shared/protocol/wire';
import { messageOf } from '../../shared/user-error';
import { timeLimit } from '../system/time-limit';
import { outcomeOf, resultOf } from './answers';
import { settle } from './own-tasks';
import type { OwnTask } from './probe';
import type { Changes, Trial } from './trial';

const CLEAN_UP_SECONDS = 10;
/** A quick task is left to finish, since a cancel that races with its end would test the agent's luck. */
const LEFT_TO_FINISH = 200;

interface Owned {
  task: OwnTask;
  /** The identity that made it. */
  changes: Changes;
  runsLong: boolean;
}

/** Deletes the push configs and cancels the tasks that a probe made, however it ended. Notes what stays behind. */
export async function cleanUp(trial: Trial): Promise<void> {
  const { check, target } = trial;
  const sent = [...trial.sent];
  const tasks = new Map<string, Owned>();
  const configs = new Map<string, { taskId: string; id: string }>();
  const note = (text: string): unknown => check.report.notes.push(`${target.label}: ${text}`);
  const attempt = async (what: string, work: () => Promise<string | undefined>): Promise<void> => {
    const why = await work().catch(messageOf);
    if (why) note(`${what} was left at the agent. ${why}`);
  };
  trial.signal = timeLimit(CLEAN_UP_SECONDS);

  for (const call of sent) {
    const { operation, params, changes } = call;
    const isMessage = sendsMessage(operation);
    if (isMessage)
      await trial.until(async () => !(await call.read()).open || (await call.read()).accepted, check.timing.moment);
    call.hangUp();
    await call.done;
    const answer = await call.read();
    const { task, error, failure, accepted, closedByAgent } = answer;
    const runsLong = (params as SendMessageRequest).message?.parts?.[0]?.text === (check.request.prompts?.long ?? null);
    if (isMessage && task) tasks.set(task.id, { task, runsLong, changes: { auth: changes.auth } });
    const abandoned = !closedByAgent && ['TimeoutError', 'InvalidReplyError'].includes(failure?.name ?? '');
    if (isMessage && abandoned && (params.message || failure?.name === 'TimeoutError')) {
      note('A message got no reply, so a task that it may have started could not be cancelled.');
    }
    const config = { taskId: String(params.taskId), id: String(resultOf<PushConfig>(answer).id ?? params.id) };
    if (operation === 'CreateTaskPushNotificationConfig' && !error) configs.set(config.id, config);
    if (operation === 'DeleteTaskPushNotificationConfig' && accepted) configs.delete(config.id);
  }

  for (const config of configs.values()) {
    await attempt(`The push config ${config.id}`, async () => {
      const answer = await trial.call('DeleteTaskPushNotificationConfig', config);
      const gone = answer.accepted || answer.error?.name === 'TaskNotFoundError';
      return gone ? undefined : `Deleting it ${outcomeOf(answer)}.`;
    });
  }
  for (const [id, owned] of tasks) {
    check.report.tasksCreated = check.taskIds.add(id).size;
    if (!trial.ended.has(id)) await attempt(`The task ${id}`, () => endTask(trial, owned));
  }
  for (const hook of trial.hooks) await hook.discard();
  trial.writer.stopCalls();
  await trial.writer.flush();
}

/** Returns why the task could not be ended. */
async function endTask(trial: Trial, { task, changes, runsLong }: Owned): Promise<string | undefined> {
  const isOver = async (milliseconds: number, reached?: typeof isTerminal): Promise<boolean> =>
    isTerminal((await settle(trial, task, milliseconds, reached, changes).catch(() => task)).state);
  if (await isOver(runsLong ? 0 : LEFT_TO_FINISH)) return undefined;
  const answer = await trial.call('CancelTask', { id: task.id }, changes);
  if (answer.accepted || answer.error?.name === 'TaskNotFoundError' || (await isOver(LEFT_TO_FINISH, isTerminal)))
    return undefined;
  return `Cancelling it ${outcomeOf(answer)}.`;
}
