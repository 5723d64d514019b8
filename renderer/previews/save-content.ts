import { formatCount } from '../../shared/format';
import { chooseView, type Labels } from '../../shared/media/choose-view';
import { HEAD_BYTES } from '../../shared/media/sniff';
import type { Content } from '../../shared/recording/views';
import { host } from '../host/host';
import type { FileToSave } from '../host/types';
import { attempt, toast } from '../ui';
import { findDownload } from './downloads';
import { recordedSource, type Source } from './source';

export async function saveAs(source: Source, labels: Labels): Promise<void> {
  await attempt(async () => {
    if (await host.saveFile(await fileOf(source, labels))) toast('Saved 1 file.', { tone: 'success' });
  });
}

/** Saves into a folder that the user picks. An address that the user has not fetched stays unfetched. */
export async function saveAll(recordingId: string, contents: Content[]): Promise<void> {
  await attempt(async () => {
    const files: FileToSave[] = [];
    for (const part of contents) {
      const content = part.kind === 'url' ? findDownload(recordingId, part.url) : part;
      if (content) files.push(await fileOf(recordedSource(recordingId, content), content));
    }
    const unfetched = contents.length - files.length;
    const leftOut = unfetched > 0 ? ` Left out ${formatCount(unfetched, 'link')} that you have not fetched.` : '';
    if (files.length === 0) toast(`There is nothing to save.${leftOut}`);
    else if (await host.saveFiles(files)) {
      toast(`Saved ${formatCount(files.length, 'file')}.${leftOut}`, { tone: 'success' });
    }
  });
}

async function fileOf(source: Source, labels: Labels): Promise<FileToSave> {
  if (labels.filename) return { name: labels.filename, content: source };
  const { default: mime } = await import('mime/lite');
  const { essence, binary, view } = await chooseView(labels, await source.read(0, Math.min(source.size, HEAD_BYTES)));
  const plain = view === 'markdown' ? 'md' : 'txt';
  const extension = mime.getExtension(essence ?? '') ?? (binary ? 'bin' : plain);
  return { name: `${labels.kind === 'raw' ? 'file' : labels.kind}.${extension}`, content: source };
}
