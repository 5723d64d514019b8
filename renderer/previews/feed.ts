import { messageOf } from '../../shared/user-error';
import type { Source } from './source';

/** While a backlog is read, the view is redrawn this often, in milliseconds. */
const REDRAW = 100;
/** Slices under way at once, so that the engine reads the next while the page takes in the last. */
const IN_FLIGHT = 4;

/** Hands over each byte of a growing source once, in order, a slice at a time. */
export class Feed {
  loaded = 0;
  error?: string;
  private target = 0;
  private busy = false;

  constructor(
    private readonly slice: number,
    private readonly take: (bytes: Uint8Array) => void,
    private readonly redraw: () => void,
  ) {}

  readTo(source: Source, target: number): void {
    this.target = target;
    if (!this.busy && this.loaded < target) void this.pump(source);
  }

  pause(): void {
    this.target = 0;
  }

  private async pump(source: Source): Promise<void> {
    this.busy = true;
    this.error = undefined;
    try {
      const reads: { length: number; bytes: Promise<Uint8Array> }[] = [];
      for (let asked = this.loaded, drawn = -REDRAW; this.loaded < this.target;) {
        while (reads.length < IN_FLIGHT && asked < this.target) {
          const length = Math.min(this.slice, this.target - asked);
          const bytes = source.read(asked, length);
          // It is never awaited if an earlier one fails, or if reading is paused.
          bytes.catch(() => {});
          reads.push({ length, bytes });
          asked += length;
        }
        const read = reads.shift()!;
        const bytes = await read.bytes;
        this.take(bytes);
        this.loaded += bytes.length;
        if (bytes.length < read.length) throw new Error('The content ended before its stated size.');
        if (performance.now() - drawn < REDRAW) continue;
        drawn = performance.now();
        this.redraw();
      }
    } catch (error) {
      this.error = messageOf(error);
    }
    this.busy = false;
    this.redraw();
  }
}
