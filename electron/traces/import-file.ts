import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { toText } from '../../shared/bytes';
import { CUT_FAILURE } from '../../shared/fold/problem';
import { formatCount } from '../../shared/format';
import { SecretSet } from '../../shared/masking/secret-set';
import type { Frame } from '../../shared/recording/frame';
import { TRACE_LIMITS } from '../../shared/traces/limits';
import { tooLarge } from '../../shared/traces/refusals';
import type { Imported, RecordingStream } from '../../shared/traces/trace';
import { createTraceMasker, maskInfo } from '../../shared/traces/trace-masker';
import { messageOf, UserError } from '../../shared/user-error';
import { summarize } from '../../shared/views/summary';
import type { JobContext } from '../recorder/jobs';
import { slicesOf } from '../system/buffers';
import type { OpenedFile } from './opened-file';
import type { Transfer } from './transfer';

const SEGMENT_BYTES = 512 * 1024;
const FRAME_OVERHEAD = 64;
const RECORDING_OVERHEAD = 4096;
/** An import stays out of history until it is whole. What a crash leaves of one is purged after this long. */
const HIDDEN_MILLISECONDS = 3_600_000;
const ENDED_EARLY = { ...CUT_FAILURE, message: 'The trace ends here: it was saved while this call was still open.' };

/** What is left of a recording after its full segments. The rests of many small ones share a transaction. */
interface Rest {
  size: number;
  store(): void;
}

/** Stores all of a trace or HAR file, or nothing. A file that was opened before gives the same recordings. */
export async function importFile(
  context: JobContext,
  path: string,
  name: string,
  transfer: Transfer,
): Promise<Imported> {
  const { library } = context;
  const recordingIds: string[] = [];
  let file: OpenedFile | undefined;
  try {
    file = await openFile(path, transfer);
    const hash = await hashOf(path, transfer);
    const { history } = library.store;
    const known = JSON.parse(library.store.getDocument('opened-file', hash) ?? '[]') as string[];
    if (known.length > 0 && known.every((id) => history.find(id))) {
      history.setRemoved(known, null);
      return { ...file.about, recordingIds: known };
    }
    // What a file calls a secret is masked in that file alone, so that it cannot blank out the user's own traffic.
    const own = file.secrets ?? new SecretSet();
    const allowance = { events: TRACE_LIMITS.events };
    const rests: Rest[] = [];
    const storeRests = (): void => library.store.transaction(() => rests.splice(0).forEach((rest) => rest.store()));
    for (const recording of file.recordings) {
      recordingIds.push(randomUUID());
      rests.push(await store(context, recordingIds.at(-1)!, recording, own, allowance, transfer));
      if (rests.reduce((sum, { size }) => sum + size + RECORDING_OVERHEAD, 0) < SEGMENT_BYTES) continue;
      storeRests();
      await transfer.advance(0);
    }
    storeRests();
    library.store.shrink();
    history.setRemoved(recordingIds, null);
    library.store.putDocument('opened-file', hash, JSON.stringify(recordingIds));
    return { ...file.about, recordingIds };
  } catch (error) {
    for (const id of recordingIds) library.forget(id);
    if (recordingIds.length > 0) {
      library.store.history.setRemoved(recordingIds, 0);
      for (const id of library.store.purge(1)) library.forget(id);
    }
    if (!(error instanceof UserError) || error.code !== 'usage') throw error;
    throw new UserError(`${name || basename(path)} ${error.message}`, 'usage');
  } finally {
    file?.close?.();
  }
}

/** The content decides, since an issue tracker may take a trace only under the name of a zip. */
async function openFile(path: string, transfer: Transfer): Promise<OpenedFile> {
  const start = await startOf(path).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(error.code === 'ENOENT' ? 'does not exist.' : `cannot be read: ${messageOf(error)}.`, 'usage');
  });
  if (start.toString('latin1').startsWith('PK')) return (await import('./read-trace')).readTrace(path, transfer);
  if (/^\s*\{/.test(toText(start))) return (await import('./read-har')).readHar(path, transfer);
  if (start.length === 0) throw new UserError('is empty.', 'usage');
  throw new UserError('is neither a trace, which is a zip archive, nor a HAR file, which is JSON in UTF-8.', 'usage');
}

async function startOf(path: string): Promise<Buffer> {
  if (!(await stat(path)).isFile()) throw new Error('it is not a plain file');
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(4096)).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

async function hashOf(path: string, transfer: Transfer): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path, { highWaterMark: 2 ** 20 })) {
    hash.update(piece as Buffer);
    await transfer.advance(0);
  }
  return hash.digest('hex');
}

async function store(
  { library, secrets }: JobContext,
  id: string,
  { info, batches }: RecordingStream,
  own: SecretSet,
  allowance: { events: number },
  transfer: Transfer,
): Promise<Rest> {
  const recording = library.create({ ...maskInfo(maskInfo(info, own), secrets), id, kind: 'trace' });
  const { fold } = recording;
  const [ownMasker, usersMasker] = [createTraceMasker(own), createTraceMasker(secrets)];
  let waiting: Frame[] = [];
  let size = 0;

  function commit(last: boolean): void {
    const masked = ownMasker.mask(waiting, last);
    const frames = usersMasker.mask(masked, last);
    [waiting, size] = [[], 0];
    if (frames.length === 0) return;
    recording.commit(frames);
    if (fold.segments === 1) library.store.history.setRemoved([id], Date.now() + HIDDEN_MILLISECONDS);
    if (fold.timeline.events.length > allowance.events) {
      throw tooLarge('its events go', formatCount(TRACE_LIMITS.events));
    }
  }

  for await (const frames of batches) {
    for (const frame of frames.flatMap(inPieces)) {
      waiting.push(frame);
      size += frame.bytes.length + FRAME_OVERHEAD;
      if (size < SEGMENT_BYTES) continue;
      commit(false);
      await transfer.advance(0);
    }
  }
  function storeRest(): void {
    commit(true);
    if (!recording.isStored) throw new UserError('holds a recording without a single frame.', 'usage');
    if (fold.openExchanges.size > 0) recording.commit(recording.cutFrames(ENDED_EARLY));
    recording.saveSummary(summarize(fold));
    for (const each of [own, secrets]) recording.maskSpreadSecrets(each);
    allowance.events -= fold.timeline.events.length;
  }
  return { size, store: storeRest };
}

/** A HAR file gives a whole stream as one chunk, which would hold up the recorder while it is folded. */
function inPieces(frame: Frame): Frame | Frame[] {
  if (frame.kind !== 'chunk' || frame.bytes.length <= 2 * SEGMENT_BYTES) return frame;
  return [...slicesOf(frame.bytes, SEGMENT_BYTES)].map((bytes) => ({ ...frame, bytes }));
}
