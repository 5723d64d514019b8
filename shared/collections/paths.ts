import type { FileKind } from './file-schemas';

export const YAML_EXTENSION = /\.ya?ml$/i;
export const ENVIRONMENTS = 'environments';
export const ATTACHMENTS = 'attachments';

/** What a YAML file of a collection is, by its path. */
export function kindOfFile(path: string): FileKind {
  const stem = path.replace(YAML_EXTENSION, '');
  if (stem === 'collection') return 'collection';
  if (path.startsWith(`${ENVIRONMENTS}/`)) return 'environment';
  return stem.endsWith('/folder') ? 'folder' : 'request';
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function stemOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(YAML_EXTENSION, '');
}

export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}
