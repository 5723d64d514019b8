import { Menu, type BrowserWindow, type ContextMenuParams, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../../shared/host/host-api';

type Item = MenuItemConstructorOptions;

const IS_MAC = process.platform === 'darwin';
const SEPARATOR: Item = { type: 'separator' };
const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }));
const CLIPBOARD = roles('cut', 'copy', 'paste', 'selectAll');

/** The system's own items, in sections, by menu. */
const BUILT_IN = new Map<string, Item[][]>([
  ['File', IS_MAC ? [] : [roles('quit')]],
  ['Edit', [roles('undo', 'redo'), CLIPBOARD]],
  ['View', [roles('resetZoom', 'zoomIn', 'zoomOut'), roles('togglefullscreen', 'toggleDevTools')]],
  ['Help', IS_MAC ? [] : [roles('about')]],
]);

export function setMenus(commands: MenuCommand[], run: (id: string) => void): void {
  // Replacing the menu would close it under the user's hand.
  const items = commands.map(({ id }) => Menu.getApplicationMenu()?.getMenuItemById(id));
  if (items.length > 0 && items.every(Boolean)) {
    return commands.forEach(({ enabled = true }, index) => (items[index]!.enabled = enabled));
  }
  const menu = (label: string): Item[] => {
    const own = sectionsOf(commands.filter((command) => command.menu === label)).map((section) =>
      section.map((command) => itemFor(command, run)),
    );
    const builtIn = BUILT_IN.get(label) ?? [];
    const submenu = joined(label === 'Edit' ? [...builtIn, ...own] : [...own, ...builtIn]);
    return submenu.length > 0 ? [{ label, submenu }] : [];
  };
  const labels = new Set(['File', 'Edit', 'View', ...commands.map((command) => command.menu)]);
  labels.delete('Help');
  const main = [...labels].flatMap(menu);
  const template = IS_MAC ? [...roles('appMenu'), ...main, ...roles('windowMenu')] : main;
  Menu.setApplicationMenu(Menu.buildFromTemplate([...template, ...menu('Help')]));
}

export function showEditMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  if (isEditable || selectionText) Menu.buildFromTemplate(isEditable ? CLIPBOARD : roles('copy')).popup({ window });
}

function itemFor({ id, title, shortcut, enabled }: MenuCommand, run: (id: string) => void): Item {
  return {
    id,
    // A single ampersand would mark an access key.
    label: title.replaceAll('&', '&&'),
    enabled: enabled ?? true,
    accelerator: shortcut?.replace(/\bMod\b/i, 'CommandOrControl').replace('Arrow', ''),
    registerAccelerator: false,
    click: () => run(id),
  };
}

function sectionsOf(commands: MenuCommand[]): MenuCommand[][] {
  const names = new Set(commands.map(({ section }) => section));
  return [...names].map((name) => commands.filter(({ section }) => section === name));
}

function joined(sections: Item[][]): Item[] {
  return sections.flatMap((section) => [SEPARATOR, ...section]).slice(1);
}
