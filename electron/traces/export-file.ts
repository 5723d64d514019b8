import { writeFile } from 'node:fs/promises';
import type { Frame } from '../../shared/recording/frame';
import type { Exported, ExportFormat, RecordingStream } from '../../shared/traces/trace';
import type { JobContext } from '../recorder/jobs';
import { Redaction, type RedactionOptions } from './redaction';
import { selectFrames, type Selection } from './select-frames';
import type { Transfer } from './transfer';
import { writeAtomically } from './write-atomically';

export type ExportOptions = Selection & RedactionOptions;

/** The chosen frames, masked. Every format is made from these alone, so none can show what another hides. */
class Outgoing {
  readonly recordings: RecordingStream[];
  readonly redaction: Redaction;
  private exchanges = 0;
  private bytes = 0;

  constructor({ library, secrets }: JobContext, options: ExportOptions, transfer: Transfer) {
    transfer.done = transfer.total = 0;
    this.redaction = new Redaction(secrets, options);
    this.recordings = selectFrames(library, options, transfer)
      .map((recording) => this.redaction.apply(recording))
      .map(({ info, batches }) => ({ info, batches: this.counted(batches) }));
  }

  get result(): Exported {
    const { recordings, exchanges, bytes, redaction } = this;
    return { recordings: recordings.length, exchanges, bytes, removed: redaction.removed };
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
  const outgoing = new Outgoing(context, options, transfer);
  for (const { batches } of outgoing.recordings) for await (const _frames of batches);
  return outgoing.result;
}

export function exportFile(
  context: JobContext,
  { path, format, ...options }: ExportOptions & { path: string; format: ExportFormat },
  transfer: Transfer,
): Promise<Exported> {
  return writeAtomically(path, async (draft) => {
    let outgoing = new Outgoing(context, options, transfer);
    if (format !== 'a2atrace') {
      await writeFile(draft, paced(await textOf(outgoing, format), transfer));
      return outgoing.result;
    }
    const { writeTrace, COMPACT, LOOSE } = await import('./write-trace');
    if (!(await writeTrace(draft, outgoing.recordings, () => outgoing.result.removed, COMPACT))) {
      outgoing = new Outgoing(context, options, transfer);
      await writeTrace(draft, outgoing.recordings, () => outgoing.result.removed, LOOSE);
    }
    return outgoing.result;
  });
}

async function textOf(outgoing: Outgoing, _format: Exclude<ExportFormat, 'a2atrace'>): Promise<AsyncIterable<string>> {
  return (await import('./write-har')).harText(outgoing.recordings);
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
