import { messageOf } from '../../shared/user-error';
import type { Source } from './source';

/** While a backlog is read, the view is redrawn this often, in milliseconds. */
const REDRAW = 100;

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
      for (let drawn = -REDRAW; this.loaded < this.target;) {
        const bytes = await source.read(this.loaded, Math.min(this.slice, this.target - this.loaded));
        if (bytes.length === 0) throw new Error('The content ended before its stated size.');
        this.take(bytes);
        this.loaded += bytes.length;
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
