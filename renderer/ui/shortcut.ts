export const IS_MAC = navigator.userAgent.includes('Mac');

const SYMBOLS: Record<string, string> = IS_MAC
  ? { Mod: '⌘', Ctrl: '⌃', Shift: '⇧', Alt: '⌥', Enter: '↵', Escape: 'Esc' }
  : { Mod: 'Ctrl', Enter: '↵', Escape: 'Esc' };

/** A shortcut is written like `Mod+Shift+K`, where Mod is Command on macOS and Control elsewhere. */
export function formatShortcut(shortcut: string): string {
  return shortcut
    .split('+')
    .map((key) => SYMBOLS[key] ?? key)
    .join(IS_MAC ? '' : ' ');
}

export function matchesShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const keys = shortcut.replace('Mod', IS_MAC ? 'Meta' : 'Ctrl').split('+');
  const key = keys.at(-1)!.toUpperCase();
  // On a layout without Latin letters, and with Option on macOS, the key is known by its place.
  const pressed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, '');
  return (
    pressed.toUpperCase() === key &&
    event.ctrlKey === keys.includes('Ctrl') &&
    event.metaKey === keys.includes('Meta') &&
    event.shiftKey === keys.includes('Shift') &&
    event.altKey === keys.includes('Alt')
  );
}
