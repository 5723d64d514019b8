import { messageOf, UserError } from '../user-error';

/** The one IPC channel between the window and the main process. */
export const IPC_CHANNEL = 'a2a-lens';

export interface Request {
  /** A group of the engine's API, or `files` or `desktop` for what a host does itself. */
  group: string;
  name: string;
  input?: unknown;
}

/** Errors travel as data, because neither IPC nor MessagePack keeps an error's own members. */
export interface Reply {
  value?: unknown;
  error?: { message: string; code?: string; details?: Record<string, string> };
}

/** What the page may call on its host. */
export interface HostSide {
  call(request: Request): Promise<Reply>;
}

/** What a host may call on the page. */
export interface PageSide {
  emit(message: { event: string; payload?: unknown }): void;
}

/** What the preload script puts on `window.desktop`. */
export interface DesktopBridge {
  post(message: unknown): void;
  listen(listener: (message: unknown) => void): void;
  /** Takes a File; empty for one that is not on disk. */
  pathOf(file: unknown): string;
}

export async function toReply(work: () => unknown): Promise<Reply> {
  try {
    return { value: await work() };
  } catch (error) {
    if (!(error instanceof UserError)) return { error: { message: messageOf(error) } };
    return { error: { message: error.message, code: error.code, details: error.details } };
  }
}

export function fromReply({ value, error }: Reply): unknown {
  if (!error) return value;
  throw error.code === undefined ? new Error(error.message) : new UserError(error.message, error.code, error.details);
}
