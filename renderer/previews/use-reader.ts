import { useEffect, useReducer, useState } from 'react';
import { Feed } from './feed';
import type { Source } from './source';
import type { ViewerProps } from './viewer-props';

/** Reading one slice, and taking it in, leaves most of a frame free. */
const TEXT_SLICE = 1 << 16;
const BYTE_SLICE = 1 << 20;

interface Reading<Reader> {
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
  const [{ reader, feed }] = useState(() => {
    const [created, take] = start();
    return { reader: created, feed: new Feed(slice, take, redraw) };
  });
  const target = Math.min(source.size, limit);
  useEffect(() => {
    feed.readTo(source, target);
    return () => feed.pause();
  }, [feed, source, target]);
  return { reader, loaded: feed.loaded, done: feed.loaded >= target, error: feed.error };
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
