import { create } from 'zustand';
import { messageOf } from '../../shared/user-error';

export interface ToastOptions {
  tone?: 'neutral' | 'success' | 'danger';
  undo?(): unknown;
  action?: { label: string; run(): unknown };
}

export const useToasts = create<{ toasts: (ToastOptions & { id: string; message: string })[] }>(() => ({ toasts: [] }));

export function toast(message: string, options: ToastOptions = {}): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [
      ...toasts.filter((shown) => shown.undo || shown.message !== message),
      { ...options, id: crypto.randomUUID(), message },
    ],
  }));
}

export function dismissToast(id: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}

/** Runs what the user asked for, and shows a failure as a toast. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error), { tone: 'danger' });
  }
}
