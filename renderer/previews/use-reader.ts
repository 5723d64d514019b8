import { useEffect, useReducer, useState } from 'react';
import { messageOf } from '../../shared/user-error';
import type { Source } from './source';
import type { ViewerProps } from './viewer-props';

/** Reading one slice, and taking it in, leaves most of a frame free. */
const TEXT_SLICE = 1 << 16;
const BYTE_SLICE = 1 << 20;
/** While a backlog is read, the view is redrawn this often, in milliseconds. */
const REDRAW = 100;

export interface Reading<Reader> {
  reader: Reader;
  /** Bytes given to the reader so far. */
  loaded: number;
  /** The reader has had all there is, up to the limit. */
  done: boolean;
  error?: string;
}

/**
 * Gives a reader each byte of a source once, in order, as the source grows. The reader lives as long as the
 * component, so a component that turns to another source needs another key.
 */
function useReader<Reader>(
  source: Source,
  limit: number,
  slice: number,
  start: () => [reader: Reader, take: (bytes: Uint8Array) => void],
): Reading<Reader> {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [feed] = useState(() => {
    const [reader, take] = start();
    return { reader, take, loaded: 0, target: 0, busy: false, error: undefined as string | undefined };
  });
  const target = Math.min(source.size, limit);

  useEffect(() => {
    async function pump(): Promise<void> {
      Object.assign(feed, { busy: true, error: undefined });
      try {
        for (let drawn = -REDRAW; feed.loaded < feed.target; ) {
          const bytes = await source.read(feed.loaded, Math.min(slice, feed.target - feed.loaded));
          if (bytes.length === 0) throw new Error('The content ended before its stated size.');
          feed.take(bytes);
          feed.loaded += bytes.length;
          if (performance.now() - drawn < REDRAW) continue;
          drawn = performance.now();
          redraw();
        }
      } catch (error) {
        feed.error = messageOf(error);
      }
      feed.busy = false;
      redraw();
    }
    feed.target = target;
    if (!feed.busy && feed.loaded < target) void pump();
    return () => void (feed.target = 0);
  }, [feed, source, slice, target]);

  return { reader: feed.reader, loaded: feed.loaded, done: feed.loaded >= target, error: feed.error };
}

/** `keepMark` lets a byte-order mark through as a character. */
export function useTextReader<Reader extends { push(text: string): void }>(
  { source, limit, choice }: ViewerProps,
  create: () => Reader,
  keepMark = false,
): Reading<Reader> {
  return useReader(source, limit, TEXT_SLICE, () => {
    const reader = create();
    const decoder = new TextDecoder(choice.charset, { ignoreBOM: keepMark });
    return [reader, (bytes) => reader.push(decoder.decode(bytes, { stream: true }))];
  });
}

/** The bytes as Blobs, which the browser keeps outside the page's heap. */
export function useBlobParts(source: Source, limit = Infinity): Reading<Blob[]> {
  return useReader(source, limit, BYTE_SLICE, () => {
    const parts: Blob[] = [];
    return [parts, (bytes) => parts.push(new Blob([bytes as BlobPart]))];
  });
}
