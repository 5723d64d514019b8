import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { fromReply, type Reply } from '../../shared/host/link';
import { messageOf, UserError } from '../../shared/user-error';
import type { Invoke } from './recorder';

export interface WorkerSide {
  invoke(...call: Parameters<Invoke>): Promise<Reply>;
}

export interface MainSide {
  notify(message: string): void;
}

export interface WorkerEvents {
  notify(message: string): void;
  /** The worker died. The next call starts another, which marks what was being written as cut. */
  crashed(error: UserError): void;
}

// Folding allocates many short-lived objects, and a larger nursery halves the time spent collecting them.
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 192, maxOldGenerationSizeMb: 4096 };

/** Runs the recorder's methods in a worker thread, so that no body, however large, stalls the sockets or the window. */
export function invokeInWorker(workerUrl: URL, home: string, events: WorkerEvents): Invoke {
  const secrets = new Set<string>();
  let running: { worker: Worker; rpc: BirpcReturn<WorkerSide, MainSide> } | undefined = start();
  let closed = false;

  function start(): NonNullable<typeof running> {
    const worker = new Worker(workerUrl, { workerData: { home }, resourceLimits: RESOURCE_LIMITS });
    const rpc = createBirpc<WorkerSide, MainSide>(
      { notify: events.notify },
      { post: (message) => worker.postMessage(message), on: (listener) => worker.on('message', listener), timeout: -1 },
    );
    let cause = 'it exited';
    worker.on('error', (error) => (cause = messageOf(error)));
    worker.on('exit', () => {
      running = undefined;
      const error = new UserError(`The recorder stopped (${cause}). All that was shown is kept.`, 'storage');
      rpc.$close(error);
      if (!closed) events.crashed(error);
    });
    if (secrets.size > 0) rpc.invoke('addSecrets', [[...secrets]]).catch(() => {});
    return { worker, rpc };
  }

  return async (name, args) => {
    if (closed && name === 'addSecrets') return;
    if (closed) throw new UserError('A2A Lens is closing.');
    const { worker, rpc } = (running ??= start());
    if (name === 'addSecrets') {
      // These cannot be lost, since a worker that replaces a crashed one is given them all.
      for (const value of args[0] as string[]) secrets.add(value);
      return void rpc.invoke(name, args).catch(() => {});
    }
    closed = name === 'close';
    const reply = await rpc.invoke(name, args);
    if (name === 'close') await worker.terminate();
    return fromReply(reply);
  };
}
