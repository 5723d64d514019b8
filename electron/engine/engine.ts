import type { Api, EngineEvents } from '../../shared/api';
import type { Handlers, Method } from '../../shared/api/method';
import { UserError } from '../../shared/user-error';
import { invokeInWorker } from '../recorder/worker-link';
import { createCore, type Core, type CoreOptions } from './core';
import { keepHouse } from './housekeeping';

export interface EngineOptions extends Pick<CoreOptions, 'home' | 'resolveProxy'> {
  /** The built electron/recorder/worker.ts. */
  workerUrl: URL;
}

/** What a host serves to the workspace. */
export interface Engine {
  core: Core;
  /** Calls a method of shared/api, after checking its input. */
  invoke(group: string, name: string, input: unknown): Promise<unknown>;
  subscribe(listener: (event: string, payload: unknown) => void): () => void;
  close(): Promise<void>;
}

type HandlerModule<Group extends keyof Api> = { handlers(core: Core): Handlers<Api[Group]> };

/** Each group's code is loaded with its first call. */
const GROUPS: { [Group in keyof Api]: () => Promise<HandlerModule<Group>> } = {
  agents: () => import('../agents/agents-handlers'),
  auth: () => import('../auth/auth-handlers'),
  calls: () => import('../calls/calls-handlers'),
  collections: () => import('../collections/collections-handlers'),
  conformance: () => import('../conformance/conformance-handlers'),
  demo: () => import('../demo/demo-handlers'),
  doctor: () => import('../doctor/doctor-handlers'),
  push: () => import('../push/push-handlers'),
  recordings: () => import('../recorder/recordings-handlers'),
  relay: () => import('../relay/relay-handlers'),
  state: () => import('./state-handlers'),
  traces: () => import('../traces/traces-handlers'),
};

export function createEngine({ workerUrl, ...options }: EngineOptions): Engine {
  const core = createCore({
    ...options,
    workspace: true,
    startWorker: (home, events) => invokeInWorker(workerUrl, home, events),
  });
  const loaded = new Map<string, Promise<Record<string, (input: unknown) => unknown>>>();
  const declarations = import('../../shared/api');
  // The store opens before any page listens, so what it has to say is said again at the first call.
  const earlyNotices: EngineEvents['notice'][] = [];
  const stopHolding = core.on('notice', (notice) => earlyNotices.push(notice));
  keepHouse(core);

  async function invoke(group: string, name: string, input: unknown): Promise<unknown> {
    stopHolding();
    for (const notice of earlyNotices.splice(0)) core.emit('notice', notice);
    const groups: Record<string, Record<string, Method>> = (await declarations).api;
    if (!Object.hasOwn(groups, group) || !Object.hasOwn(groups[group]!, name)) {
      throw new UserError(`The engine has no method ${group}.${name}.`, 'usage');
    }
    // MessagePack turns a missing input into null.
    const checked = groups[group]![name]!.input.safeParse(input ?? undefined);
    if (!checked.success) {
      const [issue] = checked.error.issues;
      throw new UserError(`Bad input to ${group}.${name}: ${issue?.path.join('.')}: ${issue?.message}`, 'usage');
    }
    if (!loaded.has(group)) {
      loaded.set(
        group,
        GROUPS[group as keyof Api]().then(({ handlers }) => handlers(core) as never),
      );
    }
    return (await loaded.get(group)!)[name]!(checked.data);
  }

  return { core, invoke, subscribe: (listener) => core.subscribe(listener), close: () => core.close() };
}
