import type { Agent } from '../../shared/card/agent';
import type { GridCell, Observed } from '../../shared/conformance/check-report';
import { BINDINGS, VERSIONS, type Endpoint } from '../../shared/protocol/wire';
import type { EndpointChoice } from '../../shared/card/choose-endpoint';
import { isUnrouted, outcomeOf, refusesCredentials } from './answers';
import type { Answer } from './conformance-jobs';
import { inventedId } from './own-tasks';
import type { Trial } from './trial';

/** Failures that are the address's own. Any other may lie with our network or our trust settings. */
const NOTHING_THERE = ['ConnectionRefusedError', 'NotGrpcError', 'NotHttpError', 'InvalidReplyError'];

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

/** Finds out whether an address speaks a version and binding, with requests that hold no message. */
export async function observeCell(trial: Trial): Promise<Answer> {
  const { cell } = trial.target;
  let asked = 'GetTask for an unknown task';
  let answer = await trial.call('GetTask', { id: inventedId(trial) });
  let observed = judge(trial, answer, ['TaskNotFoundError']);
  // An agent that only ever replies directly may not know GetTask at all.
  if (cell.declared && (observed === 'not-served' || observed === 'unclear')) {
    asked = 'SendMessage without a message';
    answer = await trial.call('SendMessage', {});
    observed = judge(trial, answer, ['InvalidParamsError', 'ExtensionSupportRequiredError']);
  }
  // An agent under construction may know only the streaming call.
  if (cell.declared && observed === 'not-served' && answer.error && trial.check.callable.streaming) {
    const streamed = await trial.call('SendStreamingMessage', {});
    if (streamed.accepted || streamed.error?.name === 'InvalidParamsError') {
      [asked, answer, observed] = ['SendStreamingMessage without a message', streamed, 'served'];
    }
  }
  const detail = answer.failure?.message ?? `${asked} ${outcomeOf(answer)}.`;
  Object.assign(cell, { observed, detail, evidence: answer.evidence });
  return answer;
}

function judge(trial: Trial, answer: Answer, signsOfLife: string[]): Observed {
  const { error, failure } = answer;
  if (refusesCredentials(answer)) return 'needs-sign-in';
  if (failure) return NOTHING_THERE.includes(failure.name) ? 'not-served' : 'unreachable';
  if (error?.name === 'UnavailableError') return 'unreachable';
  if (isUnrouted(trial, answer)) return 'not-served';
  return error && signsOfLife.includes(error.name) ? 'served' : 'unclear';
}
