import type { Exchange } from '../fold/exchange';
import type { Fold } from '../fold/fold';

/** A request that a user or a client made, with its retries, polls, deliveries, sign-in and downloads. */
export interface RequestGroup {
  first: Exchange;
  exchanges: Exchange[];
  taskId?: string;
}

function taskIdOf({ task, call }: Exchange): string | undefined {
  const id = task?.id ?? call?.params.taskId ?? call?.params.id;
  return typeof id === 'string' ? id : undefined;
}

export function requestGroupsOf(fold: Fold): RequestGroup[] {
  const groups: RequestGroup[] = [];
  const byTask = new Map<string | undefined, RequestGroup>();
  const byWebhook = new Map<string, RequestGroup>();
  // A card or a token is fetched for the request that comes next.
  let preparations: Exchange[] = [];

  for (const exchange of fold.exchanges) {
    const { source, retry, registers, push } = exchange.request;
    if (source === 'card' || source === 'auth') {
      preparations.push(exchange);
      continue;
    }
    const taskId = taskIdOf(exchange);
    const sameTask = taskId === undefined ? undefined : byTask.get(taskId);
    const registersLater = registers && sameTask && !exchange.call?.params.message;
    const made = (source === 'call' || source === 'stream') && !retry && !registersLater;
    let group = made ? undefined : ((push && byWebhook.get(push.configId)) ?? sameTask ?? groups.at(-1));
    if (!group) groups.push((group = { first: exchange, exchanges: [] }));
    for (const member of [...preparations, exchange]) group.exchanges.push(member);
    preparations = [];
    if (registers) byWebhook.set(registers, group);
    group.taskId ??= taskId;
    if (made || !sameTask) byTask.set(group.taskId, group);
  }
  for (const member of preparations) groups.at(-1)?.exchanges.push(member);
  return groups;
}

export function exchangesIn(groups: readonly RequestGroup[]): Set<number> {
  return new Set(groups.flatMap(({ exchanges }) => exchanges.map(({ index }) => index)));
}
