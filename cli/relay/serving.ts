import { once } from 'node:events';
import type { CoreOptions } from '../../electron/engine/core';
import { invokeInWorker } from '../../electron/recorder/worker-link';
import { inert, print, printNote } from '../output';

/** The recorder gets its own thread, so that storing and checking never hold up a socket. */
export const IN_WORKER: CoreOptions = {
  startWorker: (home, events) => invokeInWorker(new URL('./worker.js', import.meta.url), home, events),
};

/** Prints the URL on the first line, and all else to standard error. Resolves at Ctrl+C. */
export async function announceAndWait(
  { url, warnings }: { url: string; warnings: string[] },
  about: string,
  interrupted: AbortSignal,
): Promise<void> {
  print(url);
  process.stderr.write(`${inert(about)} Give your client the address above. Ctrl+C stops it.\n`);
  for (const warning of warnings) printNote('warning', warning);
  if (!interrupted.aborted) await once(interrupted, 'abort');
}
