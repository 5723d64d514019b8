import { createCore, type Core, type CoreOptions } from '../electron/engine/core';
import { printNote } from './output';

/** Runs a command on the engine. The signal fires at SIGINT or SIGTERM, and all is committed before the end. */
export async function withCore<Result>(
  work: (core: Core, interrupted: AbortSignal) => Promise<Result>,
  options?: CoreOptions,
): Promise<Result> {
  const core = createCore(options);
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  // A second signal finds no listener, and ends the process at once.
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const notices = new Set<string>();
  core.on('notice', ({ message }) => notices.add(message));
  try {
    return await work(core, interruption.signal);
  } catch (error) {
    notices.delete((error as Error).message);
    throw error;
  } finally {
    await core.close();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    for (const notice of notices) printNote('warning', notice);
  }
}
