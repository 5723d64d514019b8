import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtempDisposable, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { unpackingAllowance } from '../../shared/traces/limits';
import {
  FRAMES,
  MANIFEST,
  TRACE_FORMAT,
  TRACE_VERSION,
  type Manifest,
  type RecordingStream,
  type Removal,
} from '../../shared/traces/trace';
import { asBuffer, slicesOf } from '../system/buffers';
import { CREATOR } from './creator';

interface Packing {
  compressionLevel: number;
  /** A longer body goes into a blob. */
  inlineBytes: number;
}
export const COMPACT: Packing = { compressionLevel: 2, inlineBytes: 64 * 1024 };
/** For traffic so repetitive that its compact trace would be refused as a zip bomb. */
export const LOOSE: Packing = { compressionLevel: 0, inlineBytes: 2 ** 20 };

/** Returns whether a reader will take the file for what it is, rather than for a zip bomb. */
export async function writeTrace(
  path: string,
  recordings: readonly RecordingStream[],
  removed: () => Removal[],
  packing: Packing,
): Promise<boolean> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  const written = pipeline(output, createWriteStream(path));
  written.catch(() => {});
  const blobs = new Set<string>();
  let unpacked = 0;

  /** Resolves when the entry's turn comes, so that at most one entry waits in memory. */
  const add = (name: string, content: () => Readable): Promise<void> =>
    new Promise((resolve, reject) => {
      written.catch(reject);
      zip.addReadStreamLazy(name, { compressionLevel: packing.compressionLevel }, (give) => {
        give(
          null,
          content().on('error', (error) => output.destroy(error)),
        );
        resolve();
      });
    });

  async function blobOf(body: Buffer): Promise<string> {
    const hash = createHash('sha256').update(body).digest('hex');
    if (!blobs.has(hash)) await add(`blobs/${hash}`, () => Readable.from(slicesOf(body)));
    blobs.add(hash);
    unpacked += body.length;
    return hash;
  }

  async function* linesOf(): AsyncGenerator<string> {
    for (const [index, { batches }] of recordings.entries()) {
      for await (const frames of batches) {
        let lines = '';
        for (const { time, exchange, kind, meta, bytes } of frames) {
          const body = asBuffer(bytes);
          const line: Record<string, unknown> = { recording: index || undefined, time, exchange, kind, ...meta };
          if (body.length > packing.inlineBytes) line.blob = await blobOf(body);
          else if (kind === 'message' || !isUtf8(body)) line.base64 = body.toString('base64');
          else if (body.length > 0) line.text = body.toString();
          lines += `${JSON.stringify(line)}\n`;
        }
        unpacked += Buffer.byteLength(lines);
        yield lines;
      }
    }
  }

  // A zip is written one entry at a time, so the lines wait in a file while their blobs go first.
  await using folder = await mkdtempDisposable(join(tmpdir(), 'a2a-lens-'));
  try {
    await pipeline(linesOf(), createWriteStream(join(folder.path, FRAMES), { highWaterMark: 2 ** 20 }));
    await add(FRAMES, () => createReadStream(join(folder.path, FRAMES), { highWaterMark: 2 ** 20 }));
    const about = { format: TRACE_FORMAT, formatVersion: TRACE_VERSION, createdBy: CREATOR } as const;
    const manifest: Manifest = { ...about, removed: removed(), recordings: listed(recordings) };
    const text = Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
    await add(MANIFEST, () => Readable.from([text]));
    zip.end();
    await written;
    return unpacked + text.length <= unpackingAllowance((await stat(path)).size);
  } finally {
    output.destroy();
    await written.catch(() => {});
  }
}

function listed(recordings: readonly RecordingStream[]): Manifest['recordings'] {
  const firstWith = new Map<string, number>();
  return recordings.map(({ info: { card, ...info } }, index) => {
    const first = card === undefined ? index : firstWith.getOrInsert(card, index);
    return { ...info, startedAt: new Date(info.startedAt).toISOString(), card: first === index ? card : first };
  });
}
