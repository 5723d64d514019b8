import { existsSync } from 'node:fs';
import type { Core } from '../../electron/engine/core';
import { importTrace } from '../../electron/traces/traces';
import { formatCount } from '../../shared/format';
import type { Imported } from '../../shared/traces/trace';
import { UserError } from '../../shared/user-error';
import { printNote } from '../output';
import { withCore } from '../with-core';
import { withScratchCore } from './with-scratch-core';

const ID_START = /^[\da-f-]{4,36}$/;

export interface Source {
  core: Core;
  interrupted: AbortSignal;
  recordingIds: string[];
  /** Absent for a recording in history. */
  file?: Imported;
}

/** Works on a file, which leaves nothing in history, or on a recording of history, by default the latest. */
export function withSource<Result>(
  name: string | undefined,
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  if (name === undefined || (ID_START.test(name) && !existsSync(name))) {
    return withCore(async (core, interrupted) => work({ core, interrupted, recordingIds: [await idOf(core, name)] }));
  }
  return withScratchCore(async (core, interrupted) => {
    const file = await importTrace(core, name, { signal: interrupted });
    if (file.leftOut > 0) printNote('info', `Left out ${formatCount(file.leftOut, 'request')} of other traffic.`);
    return work({ core, interrupted, recordingIds: file.recordingIds, file });
  });
}

async function idOf(core: Core, start = ''): Promise<string> {
  const { items } = await core.recorder.list({ offset: 0, limit: -1 });
  const matching = items.filter(({ id }) => id.startsWith(start)).sort((a, b) => b.startedAt - a.startedAt);
  if (matching.length === 1 || (!start && matching[0])) return matching[0]!.id;
  if (!start) throw new UserError('History is empty. Name a trace or a HAR file.', 'usage');
  const what = matching.length > 0 ? 'starts several ids' : 'is neither a file nor an id';
  throw new UserError(`${start} ${what} in history. See a2a-lens trace list.`, 'usage');
}
