import type { Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { headerValue, type Header } from '../../shared/protocol/wire';

const DECOMPRESSORS = new Map<string | undefined, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** Undefined for a body that is not compressed. */
export function decompressorFor(headers: readonly Header[]): Transform | undefined {
  return DECOMPRESSORS.get(headerValue(headers, 'content-encoding')?.trim().toLowerCase())?.();
}
