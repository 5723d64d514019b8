import type { Card } from '../../../shared/card/card';
import type { AuthConfig } from '../../../shared/auth/auth-config';
import { conclusive, observe, outcomeOf, refusesCredentials } from '../answers';
import type { Answer } from '../conformance-jobs';
import { finishedTask, inventedId, send, startTask } from '../own-tasks';
import { need, type Probe } from '../probe';
import type { Changes, Trial } from '../trial';
import { idsIn } from './list-probes';

/** The secret goes where the card's first requirement, or else its first scheme, puts one. */
function authFor({ securitySchemes = {}, securityRequirements = [] }: Card, secret: string): AuthConfig {
  const [name = ''] = [
    ...securityRequirements.flatMap(({ schemes }) => Object.keys(schemes)),
    ...Object.keys(securitySchemes),
  ];
  const { apiKeySecurityScheme: key, httpAuthSecurityScheme: http } = securitySchemes[name] ?? {};
  const place = (['header', 'query', 'cookie'] as const).find((each) => each === key?.location.toLowerCase());
  if (key && place) return { type: 'apiKey', in: place, name: key.name, value: secret };
  if (http?.scheme.toLowerCase() !== 'basic') return { type: 'bearer', token: secret };
  const [username = '', ...password] = secret.split(':');
  return { type: 'basic', username, password: password.join(':') };
}

function otherIdentity({ check: { request, card } }: Trial): Changes {
  need(request.otherIdentity, 'It needs a second identity that must not see your tasks.');
  return { auth: authFor(card, request.otherIdentity.trim()) };
}

async function getAs(trial: Trial, other: Changes, id: string): Promise<Answer> {
  const answer = await trial.call('GetTask', { id }, other);
  need(answer.error?.name !== 'UnauthenticatedError', 'The agent does not accept the second identity.');
  return refusesCredentials(answer) ? answer : conclusive(answer);
}

export const AUTH_PROBES: Probe[] = [
  {
    rule: 'auth/not-enforced',
    title: 'A message without credentials is refused',
    async run(trial) {
      const { securityRequirements = [] } = trial.check.card;
      const isOpen = securityRequirements.some(({ schemes }) => Object.keys(schemes).length === 0);
      need(securityRequirements.length > 0 && !isOpen, 'The card does not require credentials.');
      const answer = await send(trial, {}, { auth: { type: 'none' } });
      if (refusesCredentials(answer) || answer.failure?.name === 'TlsError') {
        observe(trial, 'A message without credentials', { ...answer, error: answer.error ?? answer.failure });
        return trial.judge(true, '', answer);
      }
      const state = conclusive(answer).task?.state;
      need(state !== 'auth-required' && state !== 'rejected', `Without credentials, the task was ${state}.`);
      observe(trial, 'A message without credentials', answer);
      trial.judge(answer.error, 'The card requires credentials, but a message without any was accepted.', answer);
    },
  },
  {
    rule: 'auth/cross-identity-access',
    title: 'Another identity cannot reach the task',
    async run(trial) {
      const other = otherIdentity(trial);
      const { id, contextId } = await finishedTask(trial);
      const fetched = await getAs(trial, other, id);
      observe(trial, "GetTask for another identity's task", fetched);
      trial.judge(fetched.error, "The second identity fetched the first one's task.", fetched);
      if (!contextId) return;
      const listed = await trial.call('ListTasks', { contextId }, other);
      trial.judge(!idsIn(listed).includes(id), "ListTasks shows the second identity the first one's task.", listed);
    },
  },
  {
    rule: 'auth/existence-leak',
    title: 'A hidden task looks like a missing one',
    async run(trial) {
      const other = otherIdentity(trial);
      const hidden = await getAs(trial, other, (await finishedTask(trial)).id);
      need(hidden.error, 'The task is not hidden from the second identity.');
      const missing = await getAs(trial, other, inventedId(trial));
      need(missing.error && missing.error.name !== 'InvalidParamsError', `An invented id ${outcomeOf(missing)}.`);
      const failure = `Another identity's task gives ${hidden.error.name}, but a missing one ${missing.error.name}.`;
      trial.judge(hidden.error.name === missing.error.name, failure, hidden);
    },
  },
  {
    rule: 'auth/required-refuses-message',
    title: 'A task in auth-required takes messages',
    async run(trial) {
      const { id, contextId } = await startTask(trial, 'auth');
      const answer = conclusive(await send(trial, { taskId: id, contextId }));
      trial.judge(answer.accepted, `A message to a task in auth-required ${outcomeOf(answer)}.`, answer);
    },
  },
];
