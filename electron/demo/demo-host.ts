import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Core } from '../engine/core';
import type { DemoAgent, DemoPorts } from './demo-agent';

export type DemoSite = Pick<DemoAgent, 'url' | 'port' | 'grpcPort'>;

const DOCUMENT = ['demo', 'site'] as const;
const running = new WeakMap<Core, Promise<DemoSite>>();

/** Where the demo agent last ran. History and the saved agent name that address. */
export async function lastDemoSite(core: Core): Promise<DemoSite | undefined> {
  const text = await core.recorder.getDocument(...DOCUMENT);
  return text === undefined ? undefined : (JSON.parse(text) as DemoSite);
}

/** Starts the workspace's demo agent unless it is running. `mayMove` allows a new port when the last one is taken. */
export function hostDemo(core: Core, { mayMove }: { mayMove: boolean }): Promise<DemoSite> {
  let site = running.get(core);
  if (!site) {
    const forget = (): void => void (running.get(core) === site && running.delete(core));
    site = start(core, mayMove, forget);
    running.set(core, site);
    site.catch(forget);
  }
  return site;
}

async function start(core: Core, mayMove: boolean, onStopped: () => void): Promise<DemoSite> {
  const last = await lastDemoSite(core);
  const site = await startWorker(core, { port: last?.port, grpcPort: last?.grpcPort }, onStopped).catch((error) => {
    if (!mayMove || !last) throw error;
    return startWorker(core, {}, onStopped);
  });
  await core.recorder.putDocument(...DOCUMENT, JSON.stringify(site));
  return site;
}

async function startWorker(core: Core, ports: DemoPorts, onStopped: () => void): Promise<DemoSite> {
  const worker = new Worker(new URL('./demo-worker.js', import.meta.url), { workerData: ports });
  core.onClose(() => worker.terminate());
  const [site] = (await once(worker, 'message')) as [DemoSite];
  // A worker that dies, say of too large a task, starts afresh with the next request.
  worker.on('error', onStopped);
  return site;
}
