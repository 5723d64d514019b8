/** setTimeout fires at once for a longer delay. */
const LONGEST_TIMER = 2 ** 31 - 1;

export function timerDelay(seconds: number): number {
  return Math.min(seconds * 1000, LONGEST_TIMER);
}

/** Like AbortSignal.timeout, but its reason is a sentence for the user. */
export function timeLimit(seconds: number): AbortSignal {
  const aborter = new AbortController();
  const reason = new DOMException(`No full answer came within the time limit of ${seconds} s.`, 'TimeoutError');
  setTimeout(() => aborter.abort(reason), timerDelay(seconds)).unref();
  return aborter.signal;
}
