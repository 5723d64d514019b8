import { formatCount, formatDuration } from '../../../shared/format';
import { isStopped } from '../../../shared/protocol/states';
import { essenceOf } from '../../../shared/protocol/wire';
import { conclusive, expectRefusal, observe, outcomeOf, succeeded } from '../answers';
import type { Answer } from '../conformance-jobs';
import { inventedId, mayBeMisshapen, messageParams, needMessages, needSendMessage, promptFor } from '../own-tasks';
import { send, sendOperation, sendParams, startTask, wasTakenUp } from '../own-tasks';
import { need, type Probe } from '../probe';
import type { Trial } from '../trial';

const MADE_UP_TYPE = 'application/x-a2a-lens-check';
const LEFT_OUT = { messageId: ['messageId'], role: ['role'], parts: ['parts', 'content'] };

async function sendMadeUpType(trial: Trial): Promise<Answer> {
  const { defaultInputModes, skills } = trial.check.card;
  const modes = [...defaultInputModes, ...skills.flatMap(({ inputModes = [] }) => inputModes)].map(essenceOf);
  const isOpen = modes.some((mode) => ['*/*', '*', 'application/*', 'application/octet-stream', 'file'].includes(mode));
  need(!isOpen && modes.length > 0, 'The card accepts any media type.');
  return conclusive(await send(trial, { parts: [{ raw: 'Y2hlY2s=', mediaType: MADE_UP_TYPE }] }));
}

export const SEND_PROBES: Probe[] = [
  {
    rule: 'send/did-not-return',
    title: 'returnImmediately does not wait',
    async run(trial) {
      const text = promptFor(trial, 'long');
      needSendMessage(trial);
      const { moment, events } = trial.check.timing;
      const sent = await trial.start('SendMessage', messageParams(trial, {}, text));
      // Its reply is awaited even when late, because it names the task.
      const late = !(await trial.until(async () => !(await sent.read()).open, events * 2));
      if (late) {
        trial.target.blocks = true;
        const failure = `With returnImmediately, a long task got no reply within ${formatDuration(events * 2)}.`;
        trial.judge(false, failure, await sent.read());
        return sent.done;
      }
      const answer = succeeded('The message', await sent.read());
      need(answer.task, 'The message that starts a long task got a direct reply and no task.');
      const { state } = answer.task;
      need(!isStopped(state) || answer.milliseconds > moment, `The long task was ${state} at once.`);
      trial.target.blocks = isStopped(state);
      const failure = `With returnImmediately, the reply came only after ${formatDuration(answer.milliseconds)}, when the task was ${state}.`;
      trial.judge(!isStopped(state), failure, answer);
    },
  },
  {
    rule: 'send/artifacts-missing',
    title: 'A reply that waited holds the artifacts',
    async run(trial) {
      needSendMessage(trial);
      const answer = succeeded(
        'The message',
        await trial.call('SendMessage', { message: messageParams(trial).message }),
      );
      need(answer.task, 'The agent replies directly, so there is no task to try it on.');
      need(answer.task.state === 'completed', `The task of the ordinary message was ${answer.task.state}.`);
      const later =
        succeeded('GetTask', await trial.call('GetTask', { id: answer.task.id })).snapshot?.artifactIds ?? [];
      need(later.length > 0, 'The task of the ordinary message has no artifacts.');
      const missing = later.filter((id) => !answer.snapshot?.artifactIds.includes(id));
      const failure = `The completed task in the reply lacks ${formatCount(missing.length, 'artifact')} that GetTask shows.`;
      trial.judge(missing.length === 0, failure, answer);
    },
  },
  {
    rule: 'send/unknown-task',
    title: 'A message to an unknown task is refused',
    async run(trial) {
      const answer = await send(trial, { taskId: inventedId(trial) });
      need(!mayBeMisshapen(trial, answer), 'The invented id may not have the form that this agent uses.');
      expectRefusal(trial, 'A message to an unknown task', answer, 'TaskNotFoundError');
    },
  },
  {
    rule: 'send/context-mismatch',
    title: 'A task id with another context is refused',
    passive: 'errors',
    async run(trial) {
      const { id } = await startTask(trial, 'input');
      const answer = await send(trial, { taskId: id, contextId: inventedId(trial) });
      expectRefusal(trial, 'A message whose contextId is not that of its task', answer);
    },
  },
  {
    rule: 'send/invalid-accepted',
    title: 'A message without id, role or parts is refused',
    // The 0.3 proto marks no member of a message as required.
    appliesTo: ({ version, binding }) => version === '1.0' || binding === 'jsonrpc',
    passive: 'errors',
    async run(trial) {
      needMessages(trial);
      for (const [member, keys] of Object.entries(LEFT_OUT)) {
        const params = messageParams(trial);
        const wire = await trial.wire(sendOperation(trial), params);
        const body = JSON.parse(wire.body) as { params?: { message: object }; message: object };
        for (const key of keys) Reflect.deleteProperty((body.params ?? body).message, key);
        const answer = await sendParams(trial, params, { wire: { ...wire, body: JSON.stringify(body) } });
        if (!answer.accepted || (await wasTakenUp(trial, answer))) {
          expectRefusal(trial, `A message without ${member}`, answer);
        } else trial.doubt(`A message without ${member} ended its task, which may be this agent's way to refuse it.`);
      }
    },
  },
  {
    rule: 'send/unsupported-media',
    title: 'A refused media type gets its own error',
    appliesTo: ({ version, binding }) => version === '1.0' || binding === 'jsonrpc',
    async run(trial) {
      const answer = await sendMadeUpType(trial);
      need(answer.error, 'The agent did not refuse a made-up media type.');
      // §3.3.2 also counts an unsupported type among the validation errors.
      const errors = ['ContentTypeNotSupportedError', 'InvalidParamsError'];
      expectRefusal(trial, 'A part of a made-up media type', answer, ...errors);
    },
  },
  {
    rule: 'send/undeclared-media-accepted',
    title: 'A media type outside the card is refused',
    async run(trial) {
      const answer = await sendMadeUpType(trial);
      observe(trial, 'A part of a made-up media type', answer);
      const refused = answer.error ?? !(await wasTakenUp(trial, answer));
      trial.judge(refused, `A part of type ${MADE_UP_TYPE}, which the card does not list, was accepted.`, answer);
    },
  },
  {
    rule: 'data/unknown-field-rejected',
    title: 'An unknown member is ignored',
    appliesTo: ({ binding }) => binding !== 'grpc',
    passive: 'errors',
    async run(trial) {
      const answer = conclusive(await send(trial, { addedInALaterVersion: true }));
      trial.judge(answer.accepted, `A message with one unknown member ${outcomeOf(answer)}.`, answer);
    },
  },
];
