import { closeSync, constants, mkdirSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../shared/user-error';
import type { Queries } from './queries';

/** SQLite writes a blob twice, to its log and then in place, so larger segments go to the recording's own file. */
const MAX_INLINE_BYTES = 64 * 1024;

interface SegmentRow {
  frames: Uint8Array | null;
  file_offset: number | null;
  size: number;
}

/** The packed frames of all recordings. */
export class SegmentStore {
  private readonly folder: string;

  constructor(
    private readonly queries: Queries,
    home: string,
  ) {
    this.folder = join(home, 'blobs');
  }

  /** Call within a transaction. The file is written first, so that no committed row points at missing bytes. */
  add(recording: string, position: number, segment: Uint8Array): void {
    const inline = segment.length <= MAX_INLINE_BYTES;
    this.queries.run(
      'INSERT INTO segments VALUES (?, ?, ?, ?, ?)',
      recording,
      position,
      inline ? segment : null,
      inline ? null : this.appendToFile(recording, segment),
      segment.length,
    );
  }

  load(recording: string, position: number): Uint8Array | undefined {
    const row = this.rowOf(recording, position);
    if (!row) return undefined;
    if (row.frames) return row.frames;
    const bytes = new Uint8Array(row.size);
    const path = this.pathOf(recording);
    const read = withFile(path, constants.O_RDONLY | constants.O_CREAT, (file) =>
      readSync(file, bytes, 0, row.size, row.file_offset),
    );
    if (read < row.size) throw new UserError(`Part of this recording is missing from ${path}.`, 'storage');
    return bytes;
  }

  /** The new segment has the length of the old one. */
  overwrite(recording: string, position: number, segment: Uint8Array): void {
    const offset = this.rowOf(recording, position)!.file_offset;
    if (offset !== null) return this.writeToFile(recording, segment, offset);
    this.queries.run(
      'UPDATE segments SET frames = ? WHERE recording = ? AND position = ?',
      segment,
      recording,
      position,
    );
  }

  removeFile(recording: string): void {
    rmSync(this.pathOf(recording), { force: true });
  }

  private rowOf(recording: string, position: number): SegmentRow | undefined {
    return this.queries.one<SegmentRow>(
      'SELECT frames, file_offset, size FROM segments WHERE recording = ? AND position = ?',
      recording,
      position,
    );
  }

  private appendToFile(recording: string, segment: Uint8Array): number {
    const offset =
      this.queries.one<{ end: number }>(
        'SELECT file_offset + size AS end FROM segments WHERE recording = ? AND frames IS NULL ORDER BY position DESC LIMIT 1',
        recording,
      )?.end ?? 0;
    if (offset === 0) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.writeToFile(recording, segment, offset);
    return offset;
  }

  private writeToFile(recording: string, segment: Uint8Array, offset: number): void {
    withFile(this.pathOf(recording), constants.O_WRONLY | constants.O_CREAT, (file) => {
      for (let written = 0; written < segment.length;) {
        written += writeSync(file, segment, written, segment.length - written, offset + written);
      }
    });
  }

  private pathOf(recording: string): string {
    return join(this.folder, `${encodeURIComponent(recording)}.frames`);
  }
}

function withFile<Result>(path: string, flags: number, work: (file: number) => Result): Result {
  const file = openSync(path, flags, 0o600);
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}
