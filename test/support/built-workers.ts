import type * as Threads from 'node:worker_threads';

/** For `vi.mock('node:worker_threads')`: a worker's entry exists only in the build. */
export function withBuiltWorkers(threads: typeof Threads): typeof Threads {
  class Worker extends threads.Worker {
    constructor(url: string | URL, options?: Threads.WorkerOptions) {
      super(new URL(String(url).replace(/\/electron\/\w+\/(?=[^/]+$)/, '/dist/node/')), options);
    }
  }
  return { ...threads, Worker };
}
