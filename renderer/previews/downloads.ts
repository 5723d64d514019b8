import { create } from 'zustand';
import type { Content } from '../../shared/recording/views';

/** What the user has fetched, so that it is still there when its part comes back into view. */
const useDownloads = create<Record<string, Content>>(() => ({}));

function keyOf(recordingId: string, url: string | undefined): string {
  return `${recordingId} ${url}`;
}

export function rememberDownload(recordingId: string, part: Content, fetched: Content): void {
  const labels = { filename: part.filename ?? fetched.filename, mediaType: part.mediaType ?? fetched.mediaType };
  useDownloads.setState({ [keyOf(recordingId, part.url)]: { ...fetched, ...labels, kind: 'raw' } });
}

export function findDownload(recordingId: string, url: string | undefined): Content | undefined {
  return useDownloads.getState()[keyOf(recordingId, url)];
}

export function useDownload(recordingId: string, url: string): Content | undefined {
  return useDownloads((downloads) => downloads[keyOf(recordingId, url)]);
}
