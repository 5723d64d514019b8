import { useState } from 'react';
import type { Source } from './source';
import { useAwaited } from './use-awaited';
import { useBlobParts } from './use-reader';

/** A source as one file, made anew whenever reading catches up, unless `hold` says to wait. */
export function useBlob(source: Source, type: string, hold = false): { blob?: Blob; error?: string } {
  const { reader, loaded, done, error } = useBlobParts(source);
  const [blob, setBlob] = useState<Blob>();
  if (done && !hold && blob?.size !== loaded) setBlob(new Blob(reader, { type }));
  return { blob, error };
}

export function useObjectUrl(blob: Blob | undefined): string | undefined {
  return useAwaited(blob, async (file, signal) => {
    const url = URL.createObjectURL(file);
    signal.addEventListener('abort', () => URL.revokeObjectURL(url));
    return url;
  }).value;
}
