import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { decodeDocument, MAX_DOCUMENT_BYTES, tooLarge } from '../../shared/card/parse-document';
import { messageOf, UserError } from '../../shared/user-error';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export function unreadableFile(path: string, error: unknown): UserError {
  const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
  return new UserError(`${path} cannot be read: ${reason}.`, 'usage');
}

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
