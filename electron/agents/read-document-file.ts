import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { decodeDocument, MAX_DOCUMENT_BYTES, tooLarge } from '../../shared/card/parse-document';
import { unreadableFile } from '../system/file-errors';

/** The text of a card, catalogue or key file. */
export async function readDocumentFile(path: string): Promise<string> {
  let bytes: Buffer;
  try {
    bytes = await buffer(createReadStream(path, { end: MAX_DOCUMENT_BYTES }));
  } catch (error) {
    throw unreadableFile(path, error);
  }
  if (bytes.length > MAX_DOCUMENT_BYTES) throw tooLarge(path, 'usage');
  return decodeDocument(bytes, path, 'usage');
}
