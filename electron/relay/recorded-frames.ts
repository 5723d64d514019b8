import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from '../../shared/recording/frame';
import { unpackSegment } from '../../shared/recording/segment';
import type { Place } from '../../shared/relay/replay-script';
import type { Pace } from '../../shared/relay/views';
import { recorderJobs, type Recorder } from '../recorder/recorder';
import type { RelayJobs } from './relay-jobs';

/** Recordings as a replay reads them: a segment at a time, so that their size does not matter. */
export class RecordedFrames {
  constructor(
    private readonly recorder: Recorder,
    public pace: Pace,
  ) {}

  /** One exchange's frames in batches. The next is fetched while one is played. */
  async *of({ recordingId, exchange, segment }: Place): AsyncGenerator<Frame[]> {
    const jobs = recorderJobs<RelayJobs>(this.recorder, 'relay');
    let page = await jobs.frames(recordingId, exchange, segment);
    while (page) {
      const frames = unpackSegment(page.packed);
      const last = frames.some(({ kind }) => kind === 'close' || kind === 'error');
      const next = last ? undefined : jobs.frames(recordingId, exchange, page.next);
      // A failure is heard below, unless the reader has left.
      next?.catch(() => {});
      yield frames;
      page = await next;
    }
  }

  /** A clock that starts now at `start` of the recording. It gives a promise only when a frame is not due yet. */
  clock(start: number, signal: AbortSignal): (time: number) => Promise<void> | undefined {
    const origin = performance.now() - start;
    return (time) => {
      const early = this.pace === 'original' ? origin + time - performance.now() : 0;
      return early >= 1 ? sleep(early, undefined, { signal }).catch(() => {}) : undefined;
    };
  }
}
