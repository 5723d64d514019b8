import type { Core } from '../../electron/engine/core';
import { messageOf } from '../../shared/user-error';
import { printNote } from '../output';

/** Writes what a call recorded to `path`, however it ends. Where no call came about, that is the try for its card. */
export async function withTrace(core: Core, path: string | undefined, call: () => Promise<void>): Promise<void> {
  if (path === undefined) return call();
  const [{ checkWritable }, { exportTrace }] = await Promise.all([
    import('../../electron/system/write-atomically'),
    import('../../electron/traces/traces'),
  ]);
  await checkWritable(path);
  const calls = new Set<string>();
  const others = new Set<string>();
  core.on('recordingChanged', ({ summary }) => (summary.kind === 'call' ? calls : others).add(summary.id));
  try {
    await call();
  } finally {
    const recordingIds = [...(calls.size > 0 ? calls : others)];
    if (recordingIds.length === 0) printNote('warning', `Nothing was sent, so ${path} was not written.`);
    else {
      // The result has been printed by now, and `--json` prints only one object.
      await exportTrace(core, { recordingIds, path }).catch((error: unknown) => {
        printNote('error', messageOf(error));
        process.exitCode = 2;
      });
    }
  }
}
