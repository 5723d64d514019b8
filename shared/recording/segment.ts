import { NO_BYTES, toBytes, toText } from '../bytes';
import type { Frame } from './frame';

// The order is part of the stored format.
const KINDS = ['request', 'head', 'chunk', 'message', 'trailers', 'error', 'close', 'follow'] as const;

// Little-endian: kind u8, exchange u32, time f64, length of meta u32, length of bytes u32.
const HEADER_SIZE = 21;

/** A frame's bytes may be given in pieces, which saves joining them twice. */
export type LooseFrame = Omit<Frame, 'bytes'> & { bytes: Uint8Array | Uint8Array[] };

/** Packs frames into a segment, the unit that is sent to the recorder and stored in one row. */
export function packSegment(frames: readonly LooseFrame[]): Uint8Array {
  const metas = frames.map((frame) => (frame.meta ? toBytes(JSON.stringify(frame.meta)) : NO_BYTES));
  const sizes = frames.map(({ bytes }) =>
    Array.isArray(bytes) ? bytes.reduce((size, piece) => size + piece.length, 0) : bytes.length,
  );
  const segment = new Uint8Array(sizes.reduce((sum, size, i) => sum + HEADER_SIZE + metas[i]!.length + size, 0));
  const view = new DataView(segment.buffer);
  let offset = 0;
  const write = (bytes: Uint8Array): void => {
    if (bytes.length > 0) segment.set(bytes, offset);
    offset += bytes.length;
  };
  frames.forEach((frame, i) => {
    view.setUint8(offset, KINDS.indexOf(frame.kind));
    view.setUint32(offset + 1, frame.exchange, true);
    view.setFloat64(offset + 5, frame.time, true);
    view.setUint32(offset + 13, metas[i]!.length, true);
    view.setUint32(offset + 17, sizes[i]!, true);
    offset += HEADER_SIZE;
    write(metas[i]!);
    if (Array.isArray(frame.bytes)) frame.bytes.forEach(write);
    else write(frame.bytes);
  });
  return segment;
}

/** The frames' bytes are views of the segment. */
export function unpackSegment(segment: Uint8Array): Frame[] {
  const view = new DataView(segment.buffer, segment.byteOffset, segment.length);
  const frames: Frame[] = [];
  for (let offset = 0; offset < segment.length;) {
    const kind = KINDS[view.getUint8(offset)];
    const metaStart = offset + HEADER_SIZE;
    const bytesStart = metaStart + view.getUint32(offset + 13, true);
    const end = bytesStart + view.getUint32(offset + 17, true);
    if (!kind || end > segment.length) throw new RangeError('A stored frame is damaged.');
    frames.push({
      kind,
      exchange: view.getUint32(offset + 1, true),
      time: view.getFloat64(offset + 5, true),
      meta: bytesStart > metaStart ? JSON.parse(toText(segment.subarray(metaStart, bytesStart))) : undefined,
      bytes: segment.subarray(bytesStart, end),
    } as Frame);
    offset = end;
  }
  return frames;
}
