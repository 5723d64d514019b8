import { isStopped, isTerminal } from '../../../shared/protocol/states';
import { conclusive, expectRefusal, outcomeOf, succeeded } from '../answers';
import { MAX_UPDATES, type Answer } from '../conformance-jobs';
import { cancel, currentState, finishedTask, liveKinds, messageParams, needMessages } from '../own-tasks';
import { NO_LIVE_TASK, promptFor, startTask } from '../own-tasks';
import { need, type OwnTask, type Probe } from '../probe';
import type { Sent, Trial } from '../trial';

function needStreaming({ check }: Trial): void {
  need(check.agent.streaming, 'The card does not declare streaming.');
}

/** A long task, with the stream that started it and a subscription. */
async function twoStreams(trial: Trial): Promise<{ task: OwnTask; first: Sent; second: Sent }> {
  needStreaming(trial);
  const { message } = messageParams(trial, {}, promptFor(trial, 'long'));
  needMessages(trial);
  const first = await trial.start('SendStreamingMessage', { message });
  const { task } = succeeded('The stream', await trial.firstEvent(first));
  need(task && !isStopped(task.state), 'The message that starts a long task left none running.');
  const second = await trial.start('SubscribeToTask', { id: task.id });
  // §3.5.2 leaves it to the agent whether it serves a second stream.
  succeeded('A second stream', await trial.firstEvent(second));
  return { task, first, second };
}

/** Whether `later` could be `whole` joined late. Either may have had its last updates overtaken by the task's end. */
function joinsLate(whole: string[], later: string[]): boolean {
  return whole.some((_, start) => whole.slice(start, start + later.length).every((update, i) => update === later[i]));
}

export const STREAM_PROBES: Probe[] = [
  {
    rule: 'subscribe/terminal-task',
    title: 'A finished task has no stream',
    async run(trial) {
      needStreaming(trial);
      const answer = await trial.call('SubscribeToTask', { id: (await finishedTask(trial)).id });
      expectRefusal(trial, 'SubscribeToTask for a finished task', answer, 'UnsupportedOperationError');
    },
  },
  {
    rule: 'subscribe/live-task-refused',
    title: 'An unfinished task can be subscribed to',
    async run(trial) {
      needStreaming(trial);
      need(liveKinds(trial).length > 0, NO_LIVE_TASK);
      for (const kind of liveKinds(trial)) {
        const task = await startTask(trial, kind);
        const answer = conclusive(await trial.call('SubscribeToTask', { id: task.id }));
        const { state } = answer.error ? await currentState(trial, task) : task;
        need(!isTerminal(state), 'The long task finished before it could be subscribed to.');
        trial.judge(answer.accepted, `SubscribeToTask for a task that is ${state} ${outcomeOf(answer)}.`, answer);
      }
    },
  },
  {
    rule: 'stream/subscribers-diverge',
    title: 'Two streams of a task agree',
    async run(trial) {
      const { task, first, second } = await twoStreams(trial);
      const { events } = trial.check.timing;
      const both = (): Promise<Answer[]> => Promise.all([first.read(), second.read()]);
      await trial.until(
        async () => (await both()).some(({ open }) => !open) || (await second.read()).updates.length > 1,
        events,
      );
      const { state } = await currentState(trial, task);
      if (!isTerminal(state)) await trial.call('CancelTask', { id: task.id });
      await trial.until(async () => (await both()).every((each) => !each.open || isTerminal(each.task?.state)), events);

      const [a, b] = await Promise.all([first.read(), second.read()]);
      const [firstEnded, secondEnded] = [isTerminal(a.task?.state), isTerminal(b.task?.state)];
      if (firstEnded || secondEnded) {
        const failure = `Only one of two streams was told that the task is ${(firstEnded ? a : b).task!.state}.`;
        trial.judge(firstEnded && secondEnded, failure, firstEnded ? b : a);
      }
      if (b.updates.length < 2) return trial.doubt('The long task sent too few updates to compare their order.');
      if (a.updates.length >= MAX_UPDATES) return trial.doubt('The long task sent too many updates to compare.');
      trial.judge(joinsLate(a.updates, b.updates), 'Two streams of one task were sent different updates.', b);
    },
  },
  {
    rule: 'stream/close-affects-others',
    title: 'Closing one stream leaves the rest alone',
    async run(trial) {
      const { task, first, second } = await twoStreams(trial);
      const { moment } = trial.check.timing;
      first.hangUp();
      await first.done;
      await trial.pause(moment / 4);
      const before = (await second.read()).updates.length;
      const goesOn = async (): Promise<boolean> => (await second.read()).updates.length > before;
      await trial.until(async () => !(await second.read()).open || goesOn(), moment);

      const other = await second.read();
      const { state } = await currentState(trial, task);
      if (state === 'canceled')
        return trial.judge(false, 'Closing the stream that started a task cancelled it.', other);
      need(!isStopped(state), `The long task was ${state} too soon to tell.`);
      if (other.closedByAgent)
        return trial.judge(false, 'Closing one stream of a running task ended the other.', other);
      if (await goesOn()) return trial.judge(true, '', other);
      await cancel(trial, task);
      const heard = await trial.until(async () => isTerminal((await second.read()).task?.state), moment);
      need(heard, 'The remaining stream stayed silent, as the task may have been.');
      trial.judge(true, '', other);
    },
  },
];
