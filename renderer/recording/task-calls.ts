import { isTerminal } from '../../shared/protocol/states';
import type { Operation } from '../../shared/protocol/wire';
import type { Overview } from '../../shared/recording/views';
import { UserError } from '../../shared/user-error';
import type { RecordingSlotProps } from '../app/feature';
import { host } from '../host/host';

/** Whether the recording has a task that we can call about. An opened trace is someone else's past. */
export function hasOwnTask({ task, summary }: Overview): boolean {
  return !!task?.id && summary.kind !== 'trace' && summary.kind !== 'tap';
}

export function hasUnfinishedTask(overview: Overview): boolean {
  return hasOwnTask(overview) && !isTerminal(overview.task!.state);
}

/** Calls about the recording's task, at the address and with the credentials of its first call, into the same timeline. */
export async function callAboutTask(
  { recordingId, overview, send }: RecordingSlotProps,
  operation: Operation,
): Promise<void> {
  const { items } = await host.engine.recordings.exchanges({ recordingId, offset: 0, limit: 50 });
  const first = items.find((exchange) => exchange.operation && exchange.request.source !== 'push');
  if (!first) throw new UserError('This recording holds no call whose address could be used again.');
  const earlier = await host.engine.calls.recall({ recordingId, exchange: first.index });
  const { wire: _wire, follow: _follow, pushVia: _via, disconnectAfter: _after, ...connection } = earlier;
  await send({ ...connection, operation, params: JSON.stringify({ id: overview.task!.id }), recordingId });
}
