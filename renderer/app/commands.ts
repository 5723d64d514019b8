import { useEffect, useEffectEvent } from 'react';
import { host } from '../host/host';
import { attempt } from '../ui';
import { matchesShortcut } from '../ui/shortcut';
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

/** A browser keeps some keys for itself, so there Alt stands in for Mod. */
export function shortcutOf({ shortcut }: Pick<Command, 'shortcut'>): string | undefined {
  return host.kind === 'browser' ? shortcut?.replace(/^Mod(?=\+(Shift\+)?([NTW]|Page\w+)$)/, 'Alt') : shortcut;
}

export function listenForCommands(): void {
  const listed = contributions('commands').flatMap(({ id, title, menu, shortcut }) =>
    menu ? { id, title, menu, shortcut, section: id.split('.')[0] } : [],
  );
  host.setCommands(listed);
  host.onCommand(runCommand);
  // In the capture phase, so that an editor with keys of its own does not swallow them.
  addEventListener('keydown', onKey, { capture: true });
}

function onKey(event: KeyboardEvent): void {
  const command = enabledCommands().find((candidate) => {
    const shortcut = shortcutOf(candidate);
    return shortcut !== undefined && matchesShortcut(event, shortcut);
  });
  if (!command || event.isComposing) return;
  const target = event.target instanceof Element ? event.target : undefined;
  if (target?.closest(command.yieldsToEditor ? '[role=dialog], .monaco-editor' : '[role=dialog]')) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) void attempt(command.run);
}
