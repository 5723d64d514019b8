import { conclusive, expectRefusal, namesErrors, observe, outcomeOf, refusesCredentials } from '../answers';
import { inventedId, messageParams, needMessages } from '../own-tasks';
import { need, type Probe } from '../probe';
import type { Trial } from '../trial';
import { configCalls } from './push-configs';

function needExtendedCard({ check: { card, agent } }: Trial): void {
  need(card.capabilities.extendedAgentCard, 'The card does not declare an extended card.');
  need(agent.generation !== '0.2', 'Before 0.3 the extended card was not an operation.');
}

export const CAPABILITY_PROBES: Probe[] = [
  {
    rule: 'capability/streaming-undeclared',
    title: 'Undeclared streaming is refused',
    async run(trial) {
      need(!trial.check.agent.streaming, 'The card declares this capability.');
      needMessages(trial);
      const answer = await trial.call('SendStreamingMessage', { message: messageParams(trial).message });
      expectRefusal(trial, 'A stream that the card does not offer', answer, 'UnsupportedOperationError');
    },
  },
  {
    rule: 'capability/push-undeclared',
    title: 'Undeclared push is refused',
    passive: 'errors',
    async run(trial) {
      need(!trial.check.agent.pushNotifications, 'The card declares this capability.');
      const { finished, endpoint } = trial.target;
      const own = typeof finished === 'object' ? finished.id : undefined;
      const calls = await configCalls(trial, own ?? inventedId(trial));
      // 0.3 ties the error to setting a config, and lets an agent leave the method out.
      const isLegacy = endpoint.version === '0.3';
      const errors = ['PushNotificationNotSupportedError', ...(isLegacy ? ['MethodNotFoundError'] : [])];
      for (const [operation, params] of isLegacy ? calls.slice(-1) : calls) {
        const answer = await trial.call(operation, params);
        if (!own && answer.error?.name === 'TaskNotFoundError') trial.doubt('There is no task to try it on.');
        else expectRefusal(trial, `${operation} without the capability`, answer, ...errors);
      }
    },
  },
  {
    rule: 'capability/extended-card-undeclared',
    title: 'An undeclared extended card is refused',
    async run(trial) {
      need(!trial.check.card.capabilities.extendedAgentCard, 'The card declares this capability.');
      const answer = await trial.call('GetExtendedAgentCard', {});
      expectRefusal(trial, 'GetExtendedAgentCard without the capability', answer, 'UnsupportedOperationError');
    },
  },
  {
    rule: 'extended-card/unauthenticated',
    title: 'The extended card needs credentials',
    async run(trial) {
      needExtendedCard(trial);
      const answer = await trial.call('GetExtendedAgentCard', {}, { auth: { type: 'none' } });
      const settled = refusesCredentials(answer) || conclusive(answer).accepted;
      need(settled, `Without credentials, GetExtendedAgentCard ${outcomeOf(answer)}.`);
      observe(trial, 'GetExtendedAgentCard without credentials', answer);
      trial.judge(!answer.accepted, 'The extended card was served to a request without credentials.', answer);
    },
  },
  {
    rule: 'extended-card/not-configured-error',
    title: 'A declared extended card is served',
    async run(trial) {
      needExtendedCard(trial);
      const answer = conclusive(await trial.call('GetExtendedAgentCard', {}));
      const right = answer.accepted || answer.error?.name === 'ExtendedAgentCardNotConfiguredError';
      // §3.3.2 lets JSON-RPC refuse credentials with a code of the agent's own.
      const unclear = answer.error?.name === 'JsonRpcError' || !namesErrors(trial);
      need(right || !unclear, `GetExtendedAgentCard ${outcomeOf(answer)}, which may be a refusal of credentials.`);
      trial.judge(right, `The card declares an extended card, but asking for it ${outcomeOf(answer)}.`, answer);
    },
  },
];
