import { formatCount } from '../../../shared/format';
import type { JsonObject } from '../../../shared/json/json';
import { errorTypeNamed } from '../../../shared/protocol/errors';
import { nameOnWire } from '../../../shared/protocol/misdirected';
import { OPERATION_INFO } from '../../../shared/protocol/operations';
import { OPERATIONS, sendsMessage, type Operation } from '../../../shared/protocol/wire';
import { isUnrouted, outcomeOf, succeeded, whyInconclusive } from '../answers';
import { finishedTask, inventedId, sendOperation } from '../own-tasks';
import { need, type Probe } from '../probe';
import type { Trial } from '../trial';
import { idsIn } from './list-probes';

/** Each turns a send that has no message into the request that earns one code. */
const SPOILT: [what: string, error: string, spoil: (request: JsonObject) => string][] = [
  ['A body that is not JSON', 'JSONParseError', (request) => JSON.stringify(request).slice(0, -1)],
  ['A request without a method', 'InvalidRequestError', (request) => JSON.stringify({ ...request, method: undefined })],
  ['An unknown method', 'MethodNotFoundError', (request) => JSON.stringify({ ...request, method: 'NoSuchMethod' })],
  ['A send without a message', 'InvalidParamsError', (request) => JSON.stringify({ ...request, params: {} })],
];

/** 0.3 makes only these compulsory (0.3§11.1.2). */
const LEGACY_CORE: Operation[] = ['SendMessage', 'GetTask', 'CancelTask'];

/** Params that reach an operation's route and change nothing there. */
function harmlessParams(trial: Trial, operation: Operation, taskId: string): JsonObject {
  const { returns, capability } = OPERATION_INFO[operation];
  if (sendsMessage(operation) || returns === 'card') return {};
  if (returns === 'tasks') return { contextId: inventedId(trial) };
  if (capability !== 'pushNotifications') return { id: taskId };
  return returns === 'configs' ? { taskId } : { taskId, id: inventedId(trial) };
}

export const BINDING_PROBES: Probe[] = [
  {
    rule: 'jsonrpc/standard-code',
    title: 'Bad requests get the standard codes',
    appliesTo: ({ binding }) => binding === 'jsonrpc',
    passive: 'none',
    async run(trial) {
      const wire = await trial.wire(sendOperation(trial), {});
      for (const [what, name, spoil] of SPOILT) {
        const body = spoil(JSON.parse(wire.body) as JsonObject);
        const answer = await trial.call(sendOperation(trial), {}, { wire: { ...wire, body } });
        const { code } = errorTypeNamed(name)!;
        const reason = whyInconclusive(answer);
        if (reason) trial.doubt(reason);
        else trial.judge(answer.error?.code === code, `${what} ${outcomeOf(answer)}, where ${code} is due.`, answer);
      }
    },
  },
  {
    rule: 'rest/route-missing',
    title: 'The standard routes are served',
    appliesTo: ({ binding }) => binding === 'rest',
    passive: 'none',
    async run(trial) {
      const { finished, endpoint } = trial.target;
      const offered = OPERATIONS.filter((operation) => {
        const { capability } = OPERATION_INFO[operation];
        return !capability || trial.check.card.capabilities[capability];
      });
      for (const operation of endpoint.version === '1.0' ? offered : LEGACY_CORE) {
        const params = harmlessParams(trial, operation, inventedId(trial));
        let answer = await trial.call(operation, params);
        // A bare 404 may be about the invented id, so it counts only where all that the URL names exists.
        if (isUnrouted(trial, answer) && answer.error?.httpStatus === 404 && (params.id ?? params.taskId)) {
          const namesConfig = params.id && params.taskId && !operation.startsWith('Create');
          if (namesConfig || typeof finished !== 'object') {
            trial.doubt(`${operation} got a bare 404, which may be about the invented id.`);
            continue;
          }
          answer = await trial.call(operation, harmlessParams(trial, operation, (await finishedTask(trial)).id));
        }
        const route = nameOnWire('rest', endpoint.version, operation);
        if (answer.failure) trial.doubt(whyInconclusive(answer)!);
        else trial.judge(!isUnrouted(trial, answer), `The ${route} gives ${answer.error?.httpStatus}.`, answer);
      }
    },
  },
  {
    rule: 'rest/query-ignored',
    title: 'Query parameters take effect',
    appliesTo: ({ binding }) => binding === 'rest',
    passive: 'errors',
    async run(trial) {
      const { id } = await finishedTask(trial);
      const listed = await trial.call('ListTasks', { contextId: inventedId(trial), pageSize: 1 });
      if (listed.accepted) {
        trial.judge(idsIn(listed).length === 0, 'ListTasks with an unknown ?contextId gave tasks.', listed);
      }
      const whole = succeeded('GetTask', await trial.call('GetTask', { id, historyLength: 10 }));
      if (!whole.snapshot?.historyLength) return trial.doubt('The task has no history to shorten.');
      const cut = succeeded('GetTask', await trial.call('GetTask', { id, historyLength: 0 }));
      need(cut.snapshot, 'GetTask gave no task.');
      const left = cut.snapshot.historyLength;
      trial.judge(left === 0, `GetTask with ?historyLength=0 gave ${formatCount(left, 'message')}.`, cut);
    },
  },
];
