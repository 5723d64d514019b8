import { messageOf } from '../../shared/user-error';
import type { Core } from './core';

const LOOK_ELSEWHERE_MILLISECONDS = 1000;
const PURGE_MILLISECONDS = 30_000;

/** What the workspace does unasked: it resumes the receiver, shows other processes' work and empties the bin. */
export function keepHouse(core: Core): void {
  let lastProblem = '';
  function complain(error: unknown): void {
    if (messageOf(error) !== lastProblem) core.emit('notice', { message: (lastProblem = messageOf(error)) });
  }

  async function lookElsewhere(): Promise<void> {
    const live = await core.recorder.changesElsewhere();
    if (live) core.emit('historyChanged', undefined);
    for (const summary of live ?? []) core.emit('recordingChanged', { recordingId: summary.id, summary });
  }

  core.webhook.resume().catch(complain);
  const timers = [
    setInterval(() => lookElsewhere().catch(complain), LOOK_ELSEWHERE_MILLISECONDS).unref(),
    setInterval(() => core.recorder.purge().catch(complain), PURGE_MILLISECONDS).unref(),
  ];
  core.onClose(() => timers.forEach(clearInterval));
}
