import { supports } from '../../../shared/protocol/operations';
import { isStopped, isTerminal } from '../../../shared/protocol/states';
import { interfaceLabel, type Endpoint, type Operation } from '../../../shared/protocol/wire';
import { conclusive, isUnrouted, observe, outcomeOf, succeeded, whyInconclusive } from '../answers';
import type { Answer } from '../conformance-jobs';
import { observeCell } from '../grid';
import { cancel, inventedId, messageParams, settle, streamMessage } from '../own-tasks';
import { need, NotTested, type Probe } from '../probe';
import type { Trial } from '../trial';

function sharesUrl({ url, binding, version }: Endpoint, all: readonly Endpoint[]): boolean {
  return (
    version === '0.3' && all.some((each) => each.url === url && each.version === version && each.binding !== binding)
  );
}

async function isAsDeclared(trial: Trial): Promise<void> {
  const answer = await observeCell(trial);
  const { cell, endpoint } = trial.target;
  need(cell.declared, 'The card does not declare this interface.');
  need(cell.observed === 'served' || cell.observed === 'not-served', cell.detail!);
  // The grid alone cannot tell a missing interface from one that lacks this core operation.
  const missing = trial.check.request.scope === 'grid' && answer.error ? 'its GetTask' : 'it';
  const claim = `The card declares ${interfaceLabel(endpoint)} at ${endpoint.url}, where ${missing} is not served.`;
  trial.judge(cell.observed === 'served', `${claim} ${cell.detail}`, answer);
}

/** Exactly one of these applies to an interface. They send no message. */
export const GRID_PROBES: Probe[] = [
  {
    rule: 'card/interface-mismatch',
    title: 'The interface is served as declared',
    appliesTo: (endpoint, all) => !sharesUrl(endpoint, all),
    passive: 'none',
    run: isAsDeclared,
  },
  {
    rule: 'card/transport-conflict',
    title: 'A shared URL serves each of its bindings',
    appliesTo: sharesUrl,
    passive: 'none',
    run: isAsDeclared,
  },
];

function expectOffered(trial: Trial, operation: Operation, answer: Answer): void {
  const reason = whyInconclusive(answer);
  if (reason) return trial.doubt(reason);
  // On HTTP+JSON a missing operation is a missing route, which has its own probe.
  if (trial.target.endpoint.binding === 'rest' && isUnrouted(trial, answer)) return;
  // An agent may decline to cancel, but the other operations have no such way out.
  const declined = operation !== 'CancelTask' && answer.error?.name === 'UnsupportedOperationError';
  trial.judge(!declined && !isUnrouted(trial, answer), `${operation} ${outcomeOf(answer)}.`, answer);
}

/** Notes that the ordinary message was taken, and sees its task to an end. */
async function followOrdinaryMessage(trial: Trial, { task: opened, evidence }: Answer): Promise<void> {
  const { target } = trial;
  target.takesMessages = true;
  if (target.cell.observed === 'unclear') {
    Object.assign(target.cell, { observed: 'served', detail: 'It took a message.', evidence });
  }
  target.finished = 'The agent replies directly, so there is no task to try it on.';
  if (!opened) return;
  target.finished = 'The task of the ordinary message did not finish in time.';
  try {
    let task = await settle(trial, opened);
    target.asksForInput = task.state === 'input-required';
    if (!isTerminal(task.state)) task = await cancel(trial, task);
    if (isTerminal(task.state)) target.finished = task;
  } catch (error) {
    if (!(error instanceof NotTested)) throw error;
    target.finished = `No finished task is at hand. ${error.message}`;
  }
}

/** Ordinary traffic, for the passive rules to watch. */
export const ORDINARY_USE: Probe = {
  rule: 'capability/operation-missing',
  title: 'The core and declared operations exist',
  async run(trial) {
    const { target, check } = trial;
    const sent = conclusive(await trial.call('SendMessage', messageParams(trial)));
    observe(trial, 'An ordinary message', sent);
    expectOffered(trial, 'SendMessage', sent);
    need(sent.accepted, `It ${outcomeOf(sent)}.`);
    await followOrdinaryMessage(trial, sent);

    const { id = inventedId(trial), contextId = inventedId(trial) } = sent.task ?? {};
    expectOffered(trial, 'GetTask', await trial.call('GetTask', { id, historyLength: 1 }));
    expectOffered(trial, 'CancelTask', await trial.call('CancelTask', { id: inventedId(trial) }));
    if (supports(target.endpoint, 'ListTasks')) {
      expectOffered(trial, 'ListTasks', await trial.call('ListTasks', { contextId }));
    }
    if (!check.agent.streaming) return;
    const stream = await trial.start('SendStreamingMessage', { message: messageParams(trial).message });
    expectOffered(trial, 'SendStreamingMessage', await trial.firstEvent(stream));
    await trial.until(async () => {
      const { open, task } = await stream.read();
      return !open || (isStopped(task?.state) && !isTerminal(task?.state));
    }, check.timing.events);
  },
};

/** Tried when SendMessage did not take the ordinary message. It has no verdict, and opens the way for later probes. */
export const ORDINARY_STREAM: Probe = {
  rule: 'capability/operation-missing',
  title: 'The ordinary message, as a stream',
  async run(trial) {
    const streamed = succeeded('The stream', await streamMessage(trial, messageParams(trial)));
    trial.target.streamsOnly = true;
    await followOrdinaryMessage(trial, streamed);
  },
};
