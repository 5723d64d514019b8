import { setTimeout } from 'node:timers/promises';
import { createBirpc, type ChannelOptions } from 'birpc';
import type { Handlers, Method } from '../../shared/api/method';
import { toReply, type HostSide, type PageSide } from '../../shared/host/link';
import type { Engine } from '../engine/engine';

/** Methods that a host serves itself, beside the engine's. */
export type HostGroup = (name: string, input: unknown) => unknown;

export interface PageLink {
  emit(event: string, payload?: unknown): void;
  /** Gives the calls under way a moment to finish: a closing page's last ones save its drafts. */
  close(): Promise<void>;
}

const LAST_CALLS_MS = 1500;

export function hostGroup<Group extends Record<string, Method>>(api: Group, handlers: Handlers<Group>): HostGroup {
  return (name, input) => {
    if (!Object.hasOwn(api, name)) throw new Error(`There is no method ${name}.`);
    return handlers[name]!(api[name]!.input.parse(input) as never);
  };
}

/** Answers one page's calls, and passes the engine's events on to it, over IPC or a WebSocket. */
export function servePage(engine: Engine, groups: Record<string, HostGroup>, channel: ChannelOptions): PageLink {
  const underWay = new Set<Promise<unknown>>();
  const host: HostSide = {
    call({ group, name, input }) {
      const reply = toReply(() =>
        Object.hasOwn(groups, group) ? groups[group]!(name, input) : engine.invoke(group, name, input),
      );
      underWay.add(reply);
      return reply.finally(() => underWay.delete(reply));
    },
  };
  const page = createBirpc<PageSide, HostSide>(host, {
    ...channel,
    on: (listener) => channel.on((message) => void Promise.resolve(listener(message)).catch(dropped)),
    eventNames: ['emit'],
    onGeneralError: dropped,
  });
  const emit: PageLink['emit'] = (event, payload) => void (page.$closed || page.emit({ event, payload }));
  const unsubscribe = engine.subscribe(emit);
  return {
    emit,
    async close() {
      unsubscribe();
      page.$close();
      await Promise.race([Promise.all(underWay), setTimeout(LAST_CALLS_MS, undefined, { ref: false })]);
    },
  };
}

/** One bad message must not end the process that holds every running call. */
function dropped(error: Error): true {
  console.error(`A message to or from the page was dropped: ${error.message}`);
  return true;
}
