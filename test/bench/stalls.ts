import type { Lens } from '../support/lens';

/** Starts watching the page and the main process. The result stops that, and gives the longest stall in either. */
export async function watchForStalls({ page, app }: Lens): Promise<() => Promise<number>> {
  const watches = [await page.evaluateHandle(watch), await app.evaluateHandle(watch)];
  return async () => Math.max(...(await Promise.all(watches.map((handle) => handle.evaluate((each) => each.stop())))));
}

/** A stall is how late a 5 ms timer comes. */
function watch() {
  let last = performance.now();
  let longest = 0;
  let stopped = false;
  const timer = setInterval(() => {
    // The inspector can interrupt Node just as it fires a timer, and clearing the timer then would throw.
    if (stopped) clearInterval(timer);
    longest = Math.max(longest, performance.now() - last - 5);
    last = performance.now();
  }, 5);
  return {
    stop() {
      stopped = true;
      return longest;
    },
  };
}
