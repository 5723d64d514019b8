import { readFile, stat } from 'node:fs/promises';
import { toText } from '../../shared/bytes';
import { formatBytes } from '../../shared/format';
import { createFrameMasker } from '../../shared/masking/frame-masker';
import { SecretSet } from '../../shared/masking/secret-set';
import type { Frame } from '../../shared/recording/frame';
import { recordingsInHar } from '../../shared/traces/har/recordings-in-har';
import { TRACE_LIMITS } from '../../shared/traces/limits';
import { tooLarge } from '../../shared/traces/refusals';
import type { OpenedFile } from './opened-file';
import type { Transfer } from './transfer';

export async function readHar(path: string, transfer: Transfer): Promise<OpenedFile> {
  const { size } = await stat(path);
  if (size > TRACE_LIMITS.harBytes) throw tooLarge(`its ${formatBytes(size)} go`, formatBytes(TRACE_LIMITS.harBytes));
  const text = toText(await readFile(path));
  const { createdBy, recordings, others } = recordingsInHar(text, (base64) => Buffer.from(base64, 'base64'));

  // A secret can be echoed before the request that shows it to be one, and a sign-in is among the other traffic.
  const secrets = new SecretSet();
  for (const frames of [...others, ...recordings.map((recording) => recording.frames)]) {
    const masker = createFrameMasker(secrets);
    masker.mask(frames);
    masker.flush();
    await transfer.advance(0);
  }
  transfer.total = recordings.reduce((sum, { frames }) => sum + frames.length, 0);

  async function* batchesOf(frames: Frame[]): AsyncGenerator<Frame[]> {
    for (const frame of frames) {
      yield [frame];
      await transfer.advance(1);
    }
  }
  return {
    about: { format: 'har', createdBy, leftOut: others.length },
    recordings: recordings.map(({ info, frames }) => ({ info, batches: batchesOf(frames) })),
    secrets,
  };
}
