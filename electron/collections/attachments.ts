import { extname, posix } from 'node:path';
import mime from 'mime';
import { ATTACHMENTS } from '../../shared/collections/paths';
import { partsOf } from '../../shared/collections/request-file';
import { variablesIn } from '../../shared/collections/variables';
import { isJsonObject, type JsonObject } from '../../shared/json/json';
import type { Folder } from './folder';

/** Tiny parts without a name read well enough as base64. */
const INLINE_LENGTH = 64;

function mapParts(params: JsonObject | undefined, change: (part: JsonObject) => JsonObject): JsonObject | undefined {
  const message = params?.message;
  if (!isJsonObject(message) || !Array.isArray(message.parts)) return params;
  const parts = message.parts.map((part) => (isJsonObject(part) ? change(part) : part));
  return { ...params, message: { ...message, parts } };
}

function impliedBy(path: string): JsonObject {
  const filename = posix.basename(path.replaceAll('\\', '/'));
  return { filename, mediaType: mime.getType(filename) ?? 'application/octet-stream' };
}

export function attachmentPaths(params: JsonObject | undefined): string[] {
  return partsOf(params).flatMap(({ file }) => (typeof file === 'string' ? file : []));
}

/** Turns each `file: PATH` part into its bytes. With `lenient`, one that cannot be read stays as it is. */
export function withAttachments(folder: Folder, params?: JsonObject, lenient = false): JsonObject | undefined {
  return mapParts(params, (part) => {
    const { file, ...rest } = part;
    if (typeof file !== 'string') return part;
    try {
      return { raw: folder.readBytes(file).toString('base64'), ...impliedBy(file), ...rest };
    } catch (error) {
      if (lenient) return part;
      throw error;
    }
  });
}

/** Turns bytes into `file: PATH` parts. Those that `saved` already has keep their path, or stay inline. */
export function withoutAttachments(folder: Folder, params?: JsonObject, saved?: JsonObject): JsonObject | undefined {
  const holds = (path: string, bytes: Buffer): boolean => {
    try {
      return folder.readBytes(path).equals(bytes);
    } catch {
      return false;
    }
  };
  return mapParts(params, (part) => {
    const { raw, ...rest } = part;
    if (typeof raw !== 'string' || variablesIn(raw).length > 0) return part;
    if (partsOf(saved).some((old) => old.raw === raw) || (!rest.filename && raw.length <= INLINE_LENGTH)) return part;
    const bytes = Buffer.from(raw, 'base64');
    if (bytes.toString('base64') !== raw) return part;

    const name = String(rest.filename || `file.${mime.getExtension(String(rest.mediaType)) ?? 'bin'}`);
    const extension = /^\.[a-z\d]{1,12}$/i.test(extname(name)) ? extname(name) : '';
    let file = [...attachmentPaths(saved), `${ATTACHMENTS}/${name}`].find((path) => holds(path, bytes));
    if (file === undefined) {
      file = folder.freePath(ATTACHMENTS, name.slice(0, name.length - extension.length), extension);
      folder.write(file, bytes);
    }
    const old = partsOf(saved).find((other) => other.file === file) ?? {};
    const implied = impliedBy(file);
    const said = Object.entries(rest).filter(([key, value]) => key in old || value !== implied[key]);
    return { file, ...Object.fromEntries(said) };
  });
}
