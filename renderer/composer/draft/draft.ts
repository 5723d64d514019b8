import type { CallRequest } from '../../../shared/api/calls';
import type { Agent } from '../../../shared/card/agent';
import type { JsonObject } from '../../../shared/json/json';
import { sendsMessage, type Operation } from '../../../shared/protocol/wire';

/** A request being written. `params` is the one source of truth for the form and the JSON view. */
export interface Draft extends Omit<CallRequest, 'recordingId'> {
  /** The params of the operations that the user switched away from. */
  shelved?: Partial<Record<Operation, string>>;
  /** Free for other features, by feature name. It is stored with the draft, so it must be plain JSON. */
  extras?: Record<string, unknown>;
}

export type Mode = 'wait' | 'none' | 'stream' | 'poll' | 'push' | 'stream-push';

export function formatParams(params: JsonObject): string {
  return JSON.stringify(params, null, 2);
}

export function messageParams(text: string): string {
  return formatParams({ message: { parts: [{ text }] } });
}

/** The member of an operation's params that names the task. */
export function taskIdKey(operation: Operation): 'id' | 'taskId' | undefined {
  if (operation.includes('PushNotificationConfig')) return 'taskId';
  return ['GetTask', 'CancelTask', 'SubscribeToTask'].includes(operation) ? 'id' : undefined;
}

export function startingParams(operation: Operation, taskId = ''): string {
  if (sendsMessage(operation)) return messageParams('');
  const key = taskIdKey(operation);
  return formatParams(key ? { [key]: taskId } : {});
}

export function defaultOperation(agent: Pick<Agent, 'streaming'> | undefined): Operation {
  return agent?.streaming ? 'SendStreamingMessage' : 'SendMessage';
}

const MODES: Record<Mode, Pick<Draft, 'operation' | 'follow'>> = {
  wait: { operation: 'SendMessage', follow: undefined },
  none: { operation: 'SendMessage', follow: 'none' },
  poll: { operation: 'SendMessage', follow: 'poll' },
  push: { operation: 'SendMessage', follow: 'push' },
  stream: { operation: 'SendStreamingMessage', follow: undefined },
  'stream-push': { operation: 'SendStreamingMessage', follow: 'push' },
};

export function modeOf({ operation, follow }: Draft): Mode {
  if (operation !== 'SendStreamingMessage') return follow ?? 'wait';
  return follow === 'push' ? 'stream-push' : 'stream';
}

export function withMode(draft: Draft, mode: Mode): Draft {
  return { ...draft, ...MODES[mode] };
}
