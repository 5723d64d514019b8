import type { TimelineEvent } from '../fold/timeline';
import type { Frame } from '../recording/frame';
import { lastUpTo } from '../sorted';

/** New bytes for one exchange in one segment, by their offsets into its request or its share of the response. */
interface Changes {
  request: Map<number, number>;
  response: Map<number, number>;
}

/** Bytes that are to replace stored ones. */
export class Amendments {
  /** By recording, then segment, then exchange. */
  private readonly changes = new Map<string, Map<number, Map<number, Changes>>>();

  /** `at` counts from the start of the event's bytes. */
  add(recordingId: string, { exchange, index, start }: TimelineEvent, at: number, byte: number): void {
    const mark =
      index === exchange.event ? undefined : lastUpTo(exchange.bodyMarks, start + at, ({ offset }) => offset);
    const segments = this.changes.getOrInsertComputed(recordingId, () => new Map());
    const exchanges = segments.getOrInsertComputed(mark?.segment ?? exchange.requestSegment, () => new Map());
    const { request, response } = exchanges.getOrInsertComputed(exchange.index, () => ({
      request: new Map(),
      response: new Map(),
    }));
    if (mark) response.set(start + at - mark.offset, byte);
    else request.set(at, byte);
  }

  concerns(recordingId: string, segment: number): boolean {
    return this.changes.get(recordingId)?.has(segment) ?? false;
  }

  segmentsOf(recordingId: string): number[] {
    return [...(this.changes.get(recordingId)?.keys() ?? [])];
  }

  /** Changes in place the frames of one segment, or those of some of its exchanges. */
  apply(recordingId: string, segment: number, frames: readonly Frame[]): void {
    const exchanges = this.changes.get(recordingId)?.get(segment);
    if (!exchanges) return;
    const bodies = new Map<number, { offset: number; bytes: Uint8Array }[]>();
    for (const { kind, exchange, bytes } of frames) {
      const pieces = bodies.getOrInsert(exchange, []);
      const last = pieces.at(-1);
      if (kind !== 'request') pieces.push({ offset: last ? last.offset + last.bytes.length : 0, bytes });
      else for (const [at, byte] of exchanges.get(exchange)?.request ?? []) bytes[at] = byte;
    }
    for (const [exchange, pieces] of bodies) {
      for (const [at, byte] of exchanges.get(exchange)?.response ?? []) {
        const { offset, bytes } = lastUpTo(pieces, at, (piece) => piece.offset)!;
        bytes[at - offset] = byte;
      }
    }
  }
}
