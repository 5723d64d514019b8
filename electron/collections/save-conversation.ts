import type { CallRequest } from '../../shared/api/calls';
import { escapeVariables, mapStrings } from '../../shared/collections/variables';
import { excerpt } from '../../shared/format';
import { isJsonObject, parseJson, type JsonObject } from '../../shared/json/json';
import { partsOf } from '../../shared/collections/request-file';
import { isStopped, type State } from '../../shared/protocol/states';
import type { ExchangeView } from '../../shared/recording/views';
import { UserError } from '../../shared/user-error';
import { recallRequest } from '../calls/recall';
import type { Core } from '../engine/core';
import type { Checks } from './saver';

export interface Step {
  name: string;
  call: CallRequest;
  checks: Checks;
}

const ID_MEMBER = /^(id|taskId|contextId|referenceTaskIds)$/;
const ALL = Number.MAX_SAFE_INTEGER;

/** The requests of a recording's conversation. Each id that the agent gave is captured, and used by its name. */
export async function conversationSteps(core: Core, recordingId: string): Promise<Step[]> {
  const { items: turns } = await core.recorder.conversation(recordingId, 0, ALL);
  const steps: Step[] = [];
  const origins = new Map<string, { step: Step; stem: string; path: string; name?: string }>();
  const counts = new Map<string, number>();
  const nameOf = (id: string): string | undefined => {
    const origin = origins.get(id);
    if (!origin || origin.name) return origin?.name;
    const count = counts.set(origin.stem, (counts.get(origin.stem) ?? 0) + 1).get(origin.stem)!;
    origin.name = count > 1 ? `${origin.stem}${count}` : origin.stem;
    origin.step.checks.capture = { ...origin.step.checks.capture, [origin.name]: origin.path };
    return origin.name;
  };

  for (const id of new Set([...turns.map((turn) => turn.recordingId), recordingId])) {
    for (const { exchange, state } of await callsOf(core, id)) {
      const call = await recallRequest(core, id, exchange.index);
      const params = parseJson(call.params) as JsonObject;
      if (isJsonObject(params.message)) {
        delete params.message.messageId;
        if (params.message.role === 'ROLE_USER') delete params.message.role;
      }
      const chained = mapStrings(params, (text, key) => {
        const name = ID_MEMBER.test(key) && nameOf(text);
        return name ? `{{${name}}}` : escapeVariables(text);
      });
      const text = partsOf(params).find((part) => typeof part.text === 'string')?.text as string | undefined;
      const expect = exchange.error ? { error: exchange.error.name } : { state };
      const step: Step = {
        name: excerpt(text ?? '', 40) || call.operation,
        call: { ...call, params: JSON.stringify(chained) },
        checks: { expect },
      };
      steps.push(step);
      const { taskId, contextId } = exchange;
      const holder = taskId ? 'task' : 'message';
      if (taskId && !origins.has(taskId) && params.message && !call.params.includes(taskId)) {
        origins.set(taskId, { step, stem: 'taskId', path: '$.task.id' });
      }
      if (contextId && !origins.has(contextId) && !call.params.includes(contextId)) {
        origins.set(contextId, { step, stem: 'contextId', path: `$.${holder}.contextId` });
      }
    }
  }
  if (steps.length === 0) throw new UserError('This recording holds no request to save.');
  return steps;
}

/** The user's own calls, without polls, retries and webhook registrations, each with the state in which it stopped. */
async function callsOf(core: Core, id: string): Promise<{ exchange: ExchangeView; state?: State }[]> {
  const { items } = await core.recorder.exchanges(id, 0, ALL);
  const { rows } = await core.recorder.rows(id, { kinds: ['status', 'task'] }, 0, ALL);
  const calls = items.filter(({ operation, request }, index) => {
    const registration = request.registers && operation?.startsWith('Create') && index > 0;
    return operation && ['call', 'stream'].includes(request.source) && !request.retry && !registration;
  });
  return calls.map((exchange, index) => {
    const end = calls[index + 1]?.event ?? Infinity;
    const state = rows.findLast((row) => row.state && row.event > exchange.event && row.event < end)?.state;
    return { exchange, state: isStopped(state) ? state : undefined };
  });
}
