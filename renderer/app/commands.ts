import { useEffect, useEffectEvent } from 'react';
import { host } from '../host/host';
import { attempt } from '../ui';
import { matchesShortcut } from '../ui/shortcut';
import { useAgents } from './agent-store';
import type { Command } from './feature';
import { contributions } from './registry';
import { useTabs } from './tab-store';

/** The first word of a command's id names its section. Menus and the palette list these first and last. */
const FIRST_SECTIONS = ['request', 'task', 'tasks', 'agent', 'file', 'view', 'recording'];
const LAST_SECTIONS = ['tab', 'history', 'push', 'auth', 'theme'];

const handlers = new Map<string, () => unknown>();
let menuTimer: ReturnType<typeof setTimeout> | undefined;

function sectionOf({ id }: Command): string {
  return id.split('.')[0]!;
}

function allCommands(): Command[] {
  const rank = (command: Command): number => {
    const first = FIRST_SECTIONS.indexOf(sectionOf(command));
    return first >= 0 ? first - FIRST_SECTIONS.length : 1 + LAST_SECTIONS.indexOf(sectionOf(command));
  };
  return contributions('commands').toSorted((a, b) => rank(a) - rank(b));
}

function isEnabled(command: Command): boolean {
  return command.enabled?.() ?? true;
}

function publishMenus(): void {
  host.setCommands(
    allCommands().flatMap((command) => {
      const { id, title, menu, shortcut } = command;
      return menu ? { id, title, menu, shortcut, section: sectionOf(command), enabled: isEnabled(command) } : [];
    }),
  );
}

function refreshMenusSoon(): void {
  clearTimeout(menuTimer);
  menuTimer = setTimeout(publishMenus, 100);
}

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
    refreshMenusSoon();
    return () => {
      if (handlers.get(id) === handler) handlers.delete(id);
      refreshMenusSoon();
    };
  }, [id, enabled]);
}

export function enabledCommands(): Command[] {
  return allCommands().filter(isEnabled);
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
  publishMenus();
  useTabs.subscribe(refreshMenusSoon);
  useAgents.subscribe(refreshMenusSoon);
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
