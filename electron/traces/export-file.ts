import { writeFile } from 'node:fs/promises';
import { Fold } from '../../shared/fold/fold';
import type { Frame } from '../../shared/recording/frame';
import type { Exported, ExportFormat, RecordingStream } from '../../shared/traces/trace';
import { RecordingViews } from '../../shared/views/recording-views';
import type { JobContext } from '../recorder/jobs';
import { decodeBase64 } from '../recorder/open-recording';
import { writeAtomically } from '../system/write-atomically';
import { CREATOR } from './creator';
import { Redaction, type RedactionOptions } from './redaction';
import { selectFrames, type Selection } from './select-frames';
import type { Transfer } from './transfer';

export type ExportOptions = Selection & RedactionOptions;

/** The chosen frames, masked. Every format is made from these alone, so none can show what another hides. */
class Outgoing {
  readonly recordings: RecordingStream[];
  private exchanges = 0;
  private bytes = 0;

  private constructor(
    readonly redaction: Redaction,
    chosen: RecordingStream[],
  ) {
    this.recordings = chosen
      .map((recording) => redaction.apply(recording))
      .map(({ info, batches }) => ({ info, batches: this.counted(batches) }));
  }

  static async of({ library, secrets }: JobContext, options: ExportOptions, transfer: Transfer): Promise<Outgoing> {
    transfer.done = transfer.total = 0;
    const redaction = new Redaction(secrets, options);
    return new Outgoing(redaction, await selectFrames(library, options, transfer, redaction.examine));
  }

  get result(): Exported {
    const { recordings, exchanges, bytes, redaction } = this;
    return {
      recordings: recordings.length,
      exchanges,
      bytes,
      removed: redaction.removed,
      notFound: redaction.notFound,
    };
  }

  private async *counted(batches: AsyncIterable<Frame[]>): AsyncGenerator<Frame[]> {
    for await (const frames of batches) {
      for (const { kind, bytes } of frames) {
        if (kind === 'request') this.exchanges++;
        this.bytes += bytes.length;
      }
      yield frames;
    }
  }
}

/** What an export would hold and leave out. */
export async function previewExport(
  context: JobContext,
  options: ExportOptions,
  transfer: Transfer,
): Promise<Exported> {
  const outgoing = await Outgoing.of(context, options, transfer);
  for (const { batches } of outgoing.recordings) for await (const _frames of batches);
  return outgoing.result;
}

export function exportFile(
  context: JobContext,
  { path, format, ...options }: ExportOptions & { path: string; format: ExportFormat },
  transfer: Transfer,
): Promise<Exported> {
  return writeAtomically(path, async (draft) => {
    let outgoing = await Outgoing.of(context, options, transfer);
    if (format !== 'a2atrace') {
      await writeFile(draft, paced(textOf(outgoing, format), transfer));
      return outgoing.result;
    }
    const { writeTrace, COMPACT, LOOSE } = await import('./write-trace');
    if (!(await writeTrace(draft, outgoing.recordings, () => outgoing.result.removed, COMPACT))) {
      outgoing = await Outgoing.of(context, options, transfer);
      await writeTrace(draft, outgoing.recordings, () => outgoing.result.removed, LOOSE);
    }
    return outgoing.result;
  });
}

export async function bugReportOn(context: JobContext, options: ExportOptions, transfer: Transfer): Promise<string> {
  let report = '';
  for await (const text of textOf(await Outgoing.of(context, options, transfer), 'md')) report += text;
  return report;
}

async function* textOf(outgoing: Outgoing, format: Exclude<ExportFormat, 'a2atrace'>): AsyncGenerator<string> {
  if (format === 'har') return yield* (await import('./write-har')).harText(outgoing.recordings);
  const recordings: RecordingViews[] = [];
  for (const recording of outgoing.recordings) recordings.push(await folded(recording));
  const { removed, maskText } = outgoing.redaction;
  const source = { recordings, removed, maskText, createdBy: `${CREATOR.name} ${CREATOR.version}` };
  if (format === 'md') yield (await import('../../shared/traces/report/bug-report')).bugReport(source);
  else yield* (await import('../../shared/traces/report/offline-page')).offlinePage(source);
}

async function folded({ info, batches }: RecordingStream): Promise<RecordingViews> {
  // The stored recording has already told the user of any frame that does not fold.
  const fold = new Fold({ ...info, id: '', kind: 'trace' }, () => {});
  const segments: Frame[][] = [];
  for await (const frames of batches) {
    segments.push(frames);
    fold.apply(frames);
  }
  return new RecordingViews(fold, { loadSegment: (index) => segments[index]!, decodeBase64 });
}

/** Joins small pieces, since each one costs a write. */
async function* paced(pieces: AsyncIterable<string>, transfer: Transfer): AsyncGenerator<string> {
  let text = '';
  for await (const piece of pieces) {
    text += piece;
    if (text.length < 2 ** 18) continue;
    await transfer.advance(0);
    yield text;
    text = '';
  }
  yield text;
}
