import { useEffect, useEffectEvent } from 'react';
import { attempt } from '../ui';
import type { Command } from './feature';
import { contributions } from './registry';

const handlers = new Map<string, () => unknown>();

/** A command whose work is done by whichever mounted component calls `useCommand` with its id. */
export function delegated(command: Omit<Command, 'run' | 'enabled'>): Command {
  return { ...command, enabled: () => handlers.has(command.id), run: () => handlers.get(command.id)?.() };
}

/** Does the work of a `delegated` command while the component is mounted. */
export function useCommand(id: string, run: () => unknown, enabled = true): void {
  const handle = useEffectEvent(run);
  useEffect(() => {
    if (!enabled) return;
    const handler = (): unknown => handle();
    handlers.set(id, handler);
    return () => {
      if (handlers.get(id) === handler) handlers.delete(id);
    };
  }, [id, enabled]);
}

export function enabledCommands(): Command[] {
  return contributions('commands').filter((command) => command.enabled?.() ?? true);
}

export function runCommand(id: string): Promise<void> {
  return attempt(() =>
    enabledCommands()
      .find((command) => command.id === id)
      ?.run(),
  );
}
