import { messageOf, UserError } from '../../shared/user-error';

const REASONS: Record<string, string> = {
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'its disk is read-only',
  ENOSPC: 'the disk is full',
};

function reasonOf(error: unknown, whenMissing: string): string {
  const { code = '' } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR' ? whenMissing : (REASONS[code] ?? messageOf(error));
}

export function unreadableFile(path: string, error: unknown): UserError {
  return new UserError(`${path} cannot be read: ${reasonOf(error, 'there is no such file')}.`, 'usage');
}

export function unwritableFile(path: string, error: unknown): UserError {
  return new UserError(`${path} cannot be written: ${reasonOf(error, 'its folder does not exist')}.`, 'usage');
}
