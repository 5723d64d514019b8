import { DECOMPRESSION_LIMIT, MAX_EVENT_BYTES } from '../limits';

/** What a trace or HAR file may hold. Past any of these it is refused. */
export const TRACE_LIMITS = {
  unpackedBytes: 8e9,
  entries: 200_000,
  recordings: 100_000,
  events: 3_000_000,
  manifestBytes: 64e6,
  lineBytes: 16e6,
  blobBytes: 2 * MAX_EVENT_BYTES,
  harBytes: 500e6,
};

/** The most that an archive of this size may unpack to. */
export function unpackingAllowance(fileSize: number): number {
  const { bytes, ratio } = DECOMPRESSION_LIMIT;
  return Math.min(TRACE_LIMITS.unpackedBytes, Math.max(bytes, fileSize * ratio));
}
