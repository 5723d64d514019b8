import { Base64Reader } from '../../shared/media/base64-text';
import { UserError } from '../../shared/user-error';
import { slicesOf } from '../host/slices';
import type { Source } from './source';

/** The file that a source's base64 text stands for. */
export async function decodeAgain(source: Source, signal: AbortSignal): Promise<Source> {
  const reader = new Base64Reader();
  const decoder = new TextDecoder();
  const parts: Blob[] = [];
  try {
    for await (const bytes of slicesOf(source)) {
      signal.throwIfAborted();
      parts.push(new Blob([reader.push(decoder.decode(bytes, { stream: true }))]));
    }
    parts.push(new Blob([reader.end()]));
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    throw new UserError('This begins as base64, but what follows is not base64.');
  }
  const file = new Blob(parts);
  return {
    key: `${source.key} decoded ${source.size}`,
    size: file.size,
    read: async (offset, length) => new Uint8Array(await file.slice(offset, offset + length).arrayBuffer()),
  };
}
