import type { Agent } from '../../shared/card/agent';
import type { GridCell, Observed } from '../../shared/conformance/check-report';
import { supports } from '../../shared/protocol/operations';
import { BINDINGS, VERSIONS, type Endpoint, type Operation } from '../../shared/protocol/wire';
import type { EndpointChoice } from '../../shared/card/choose-endpoint';
import { isUnrouted, outcomeOf, refusesCredentials } from './answers';
import type { Answer } from './conformance-jobs';
import { inventedId } from './own-tasks';
import type { Trial } from './trial';

/** Failures that are the address's own. Any other may lie with our network or our trust settings. */
const NOTHING_THERE = ['ConnectionRefusedError', 'NotGrpcError', 'NotHttpError', 'InvalidReplyError'];
const REFUSED_AS_EMPTY = ['InvalidParamsError', 'ExtensionSupportRequiredError'];

/** The versions and bindings that the card leaves out, each with the declared address where it would be served. */
export function undeclaredCells(
  { endpoints }: Agent,
  checked: readonly Endpoint[],
  choice: EndpointChoice,
): { cell: GridCell; endpoint?: Endpoint }[] {
  const bindings = BINDINGS.filter((binding) => (choice.binding ?? binding) === binding);
  const versions = VERSIONS.filter((version) => (choice.version ?? version) === version);
  return versions.flatMap((version) =>
    bindings.flatMap((binding) => {
      if ([...endpoints, ...checked].some((each) => each.binding === binding && each.version === version)) return [];
      const nearest =
        checked.find((each) => each.binding === binding) ??
        checked.find((each) => binding !== 'grpc' && each.binding !== 'grpc');
      const cell: GridCell = { binding, version, declared: false, url: nearest?.url };
      if (!nearest) return { cell: { ...cell, observed: 'not-tried', detail: 'The card gives no address for it.' } };
      return { cell, endpoint: { ...nearest, binding, version, pointer: undefined } };
    }),
  );
}

/**
 * Finds out whether an address speaks a version and binding. Some agents start a task even for a send without a
 * message, so only the full check, which says that it creates tasks, tries one.
 */
export async function observeCell(trial: Trial): Promise<Answer> {
  const { cell, endpoint } = trial.target;
  const { request, callable } = trial.check;
  let asked = 'GetTask for an unknown task';
  let answer = await trial.call('GetTask', { id: inventedId(trial) });
  let observed = judge(trial, answer, answer.error?.name === 'TaskNotFoundError');
  // Many agents give the wrong error for an unknown task, so something else that changes nothing is asked.
  if (cell.declared && observed === 'unclear' && supports(endpoint, 'ListTasks')) {
    const listed = await trial.call('ListTasks', { contextId: inventedId(trial) });
    if (listed.accepted) [asked, answer, observed] = ['ListTasks for an unknown context', listed, 'served'];
  }
  const trySending = async (operation: Operation): Promise<void> => {
    asked = `${operation} without a message`;
    answer = await trial.call(operation, { configuration: { returnImmediately: true } });
    observed = judge(trial, answer, answer.accepted || REFUSED_AS_EMPTY.includes(answer.error?.name ?? ''));
  };
  if (cell.declared && request.scope === 'all') {
    // An agent that only ever replies directly may not know GetTask, and one under construction only the stream.
    if (observed === 'not-served' || observed === 'unclear') await trySending('SendMessage');
    if (observed === 'not-served' && answer.error && callable.streaming) await trySending('SendStreamingMessage');
  }
  const detail = answer.failure?.message ?? `${asked} ${outcomeOf(answer)}.`;
  Object.assign(cell, { observed, detail, evidence: answer.evidence });
  return answer;
}

function judge(trial: Trial, answer: Answer, isAlive: boolean): Observed {
  const { error, failure } = answer;
  if (refusesCredentials(answer)) return 'needs-sign-in';
  if (failure) return NOTHING_THERE.includes(failure.name) ? 'not-served' : 'unreachable';
  if (error?.name === 'UnavailableError') return 'unreachable';
  if (isUnrouted(trial, answer)) return 'not-served';
  return isAlive ? 'served' : 'unclear';
}
