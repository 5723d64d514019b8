import { createHash } from 'node:crypto';
import { NO_BYTES, toBytes, toText } from '../../shared/bytes';
import { formatBytes } from '../../shared/format';
import { isJsonObject } from '../../shared/json/json';
import type { Frame } from '../../shared/recording/frame';
import { FrameChecker } from '../../shared/traces/frame-checker';
import { TRACE_LIMITS } from '../../shared/traces/limits';
import { readManifest } from '../../shared/traces/read-manifest';
import { damaged, parsed, tooLarge } from '../../shared/traces/refusals';
import { FRAMES, MANIFEST } from '../../shared/traces/trace';
import { Archive } from './archive';
import type { OpenedFile } from './opened-file';
import type { Transfer } from './transfer';

const LINE_FEED = 0x0a;
const SHA_256 = /^[\da-f]{64}$/;

interface Batch {
  recording: number;
  frames: Frame[];
}

export async function readTrace(path: string, transfer: Transfer): Promise<OpenedFile> {
  const archive = await Archive.open(path);
  try {
    const { createdBy, recordings } = readManifest(toText(await archive.read(MANIFEST, TRACE_LIMITS.manifestBytes)));
    transfer.total = archive.size;
    const batchesOf = byRecording(framesIn(archive, recordings.length, transfer));
    return {
      about: { format: 'a2atrace', createdBy, leftOut: 0 },
      recordings: recordings.map((info, index) => ({ info, batches: batchesOf(index) })),
      close: () => archive.close(),
    };
  } catch (error) {
    archive.close();
    throw error;
  }
}

/** The recordings have to be read in order. */
function byRecording(batches: AsyncGenerator<Batch, void>): (index: number) => AsyncGenerator<Frame[]> {
  let next: IteratorResult<Batch, void> | undefined;
  return async function* (index) {
    for (next ??= await batches.next(); !next.done && next.value.recording === index; next = await batches.next()) {
      yield next.value.frames;
    }
  };
}

async function* framesIn(archive: Archive, recordings: number, transfer: Transfer): AsyncGenerator<Batch, void> {
  let checker = new FrameChecker();
  let recording = 0;
  let number = 0;
  const where = (): string => `line ${number} of ${FRAMES}`;

  async function blobNamed(hash: unknown): Promise<Uint8Array> {
    if (typeof hash !== 'string' || !SHA_256.test(hash)) throw damaged(where(), 'the blob is not named by a hash');
    const bytes = await archive.read(`blobs/${hash}`, TRACE_LIMITS.blobBytes);
    if (createHash('sha256').update(bytes).digest('hex') !== hash) throw damaged(where(), 'the blob has been changed');
    await transfer.advance(bytes.length);
    return bytes;
  }

  function inlineBytes(text: unknown, base64: unknown): Uint8Array {
    if (text === undefined && base64 === undefined) return NO_BYTES;
    if (typeof text === 'string') return toBytes(text);
    const bytes = typeof base64 === 'string' ? Buffer.from(base64, 'base64') : undefined;
    if (!bytes || bytes.toString('base64') !== base64) throw damaged(where(), 'the body is neither text nor base64');
    return bytes;
  }

  for await (const lines of linesIn(archive.stream(FRAMES), transfer)) {
    let frames: Frame[] = [];
    for (const text of lines) {
      number++;
      if (text.trim() === '') continue;
      const line = parsed(text, where());
      if (!isJsonObject(line)) throw damaged(where(), 'the frame is not an object');
      if ((line.recording ?? 0) !== recording) {
        yield { recording, frames };
        [checker, frames] = [new FrameChecker(), []];
        if (line.recording !== ++recording) throw damaged(where(), 'the recordings are not in order');
        if (recording === recordings) throw damaged(where(), `the recording is not in ${MANIFEST}`);
      }
      const bytes = line.blob === undefined ? inlineBytes(line.text, line.base64) : await blobNamed(line.blob);
      frames.push(checker.check(line, bytes, where));
      if (line.blob === undefined) continue;
      yield { recording, frames };
      frames = [];
    }
    yield { recording, frames };
  }
}

async function* linesIn(pieces: AsyncIterable<Buffer>, transfer: Transfer): AsyncGenerator<string[]> {
  let unfinished: Buffer[] = [];
  let size = 0;
  for await (const piece of pieces) {
    await transfer.advance(piece.length);
    const end = piece.lastIndexOf(LINE_FEED);
    if (end >= 0) {
      yield toText(Buffer.concat([...unfinished, piece.subarray(0, end)])).split('\n');
      unfinished = [];
      size = 0;
    }
    unfinished.push(piece.subarray(end + 1));
    size += piece.length - end - 1;
    if (size > TRACE_LIMITS.lineBytes) throw tooLarge(`a line of ${FRAMES} goes`, formatBytes(TRACE_LIMITS.lineBytes));
  }
  yield [toText(Buffer.concat(unfinished))];
}
