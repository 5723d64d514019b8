import type { filesApi } from '../../shared/host/host-api';
import type { Connection } from './connection';
import type { FileToSave, SlicedContent } from './types';

/** Small enough that copying one between processes takes less than a frame. */
const SLICE_BYTES = 1 << 20;

export async function* slicesOf(content: FileToSave['content']): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const source = sliced(content);
  for (let offset = 0; offset < source.size;) {
    const slice = await source.read(offset, Math.min(SLICE_BYTES, source.size - offset));
    if (slice.length === 0) throw new Error(`The content ended after ${offset} of its ${source.size} bytes.`);
    offset += slice.length;
    yield slice as Uint8Array<ArrayBuffer>;
  }
}

/** Fills a file that the host has created, and gives its path. A failure leaves no part of it behind. */
export async function writeSlices(
  connection: Connection,
  handle: string,
  content: FileToSave['content'],
): Promise<string> {
  const files = connection.group<typeof filesApi>('files');
  try {
    for await (const bytes of slicesOf(content)) await files.append({ handle, bytes });
    return await files.finish({ handle });
  } catch (error) {
    await files.discard({ handle });
    throw error;
  }
}

export async function writeTemporary(connection: Connection, file: File): Promise<string> {
  const handle = await connection.group<typeof filesApi>('files').createTemporary({ name: file.name });
  return writeSlices(connection, handle, file);
}

function sliced(content: FileToSave['content']): SlicedContent {
  if (typeof content === 'object' && 'read' in content) return content;
  const blob = new Blob([content as BlobPart]);
  return {
    size: blob.size,
    read: async (offset, length) => new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
  };
}
