import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Core, CoreOptions } from '../../electron/engine/core';
import { withCore } from '../with-core';

/** `withCore` on a data folder of its own, for a command that reads a file and should leave nothing in history. */
export async function withScratchCore<Result>(
  work: (core: Core, interrupted: AbortSignal) => Promise<Result>,
  options?: CoreOptions,
): Promise<Result> {
  await using home = await mkdtempDisposable(join(tmpdir(), 'a2a-lens-'));
  return await withCore(work, { ...options, home: home.path });
}
