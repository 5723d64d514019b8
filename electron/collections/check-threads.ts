import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Checked } from '../../shared/collections/checks';
import { parseJson, type Json } from '../../shared/json/json';
import type { CheckJob } from './check-worker';

type Answer = Omit<Checked, 'captured'> & { captured: { name: string; value?: Json }[] };

let idle: Worker | undefined;

function start(): Worker {
  const worker = new Worker(new URL('./check-worker.js', import.meta.url));
  // One that dies while it waits must not be given a job.
  worker.on('error', () => idle === worker && (idle = undefined)).unref();
  return worker;
}

/** Starts a thread while the first request is still under way. */
export function prepareCheckThread(): void {
  idle ??= start();
}

/** Each job has a thread to itself, so a slow pattern holds up neither the window, a recording nor another check. */
export async function checkInThread(job: CheckJob, signal?: AbortSignal): Promise<Checked> {
  const worker = idle ?? start();
  idle = undefined;
  try {
    worker.postMessage(job);
    // While it has a listener, the thread keeps the process alive.
    const [text] = (await once(worker, 'message', { signal })) as [string];
    idle ??= worker;
    const { captured, ...checked } = parseJson(text) as unknown as Answer;
    return { ...checked, captured: new Map(captured.map(({ name, value }) => [name, value])) };
  } finally {
    if (idle !== worker) void worker.terminate();
  }
}
