/** A failure whose message is a sentence for the user. `code` lets a host offer the next step. */
export class UserError extends Error {
  override readonly name = 'UserError';

  constructor(
    message: string,
    /** `usage` means bad arguments or an unreadable file: exit status 2 on the command line. */
    readonly code: string = 'failed',
    readonly details?: Record<string, string>,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
