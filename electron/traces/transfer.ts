import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../shared/user-error';

const BUSY_MILLISECONDS = 10;

/** One export or import under way in the recorder's thread. */
export class Transfer {
  done = 0;
  total = 0;
  cancelled = false;
  private restedAt = performance.now();

  /** Lets the recorder's other calls run, and throws once the user has cancelled. */
  async advance(by: number): Promise<void> {
    this.done += by;
    if (performance.now() - this.restedAt > BUSY_MILLISECONDS) {
      await setImmediate();
      this.restedAt = performance.now();
    }
    if (this.cancelled) throw new UserError('Cancelled. Nothing was written.', 'cancelled');
  }
}
