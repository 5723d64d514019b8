import { Check, type LucideIcon } from 'lucide-react';
import { ContextMenu as RadixContextMenu, DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Kbd } from './button';
import { classes } from './classes';
import styles from './menu.module.css';
import { attempt } from './toast-store';

export interface MenuAction {
  label: string;
  /** A rejection is shown as a toast. */
  run(): unknown;
  icon?: LucideIcon;
  shortcut?: string;
  hint?: string;
  /** Makes it a checkbox item. */
  checked?: boolean;
  keepOpen?: boolean;
  danger?: boolean;
  disabled?: boolean;
}
export type MenuItem = MenuAction | { heading: string } | 'separator';

function Items({
  items,
  kit,
}: {
  items: readonly MenuItem[];
  kit: typeof DropdownMenu | typeof RadixContextMenu;
}): ReactNode {
  return items.map((item, index) => {
    if (item === 'separator') return <kit.Separator key={index} className={styles.separator} />;
    if ('heading' in item) {
      return (
        <kit.Label key={index} className={classes('caption', styles.heading)}>
          {item.heading}
        </kit.Label>
      );
    }
    const Item = item.checked === undefined ? kit.Item : kit.CheckboxItem;
    const Icon = item.checked ? Check : item.icon;
    const select = (event: Event): void => {
      if (item.keepOpen) event.preventDefault();
      void attempt(item.run);
    };
    return (
      <Item
        key={index}
        checked={item.checked}
        disabled={item.disabled}
        onSelect={select}
        className={classes(styles.item, item.danger && styles.danger)}
      >
        <span className={styles.mark}>{Icon && <Icon aria-hidden />}</span>
        <span className="truncate">{item.label}</span>
        <span className={styles.hint}>{item.shortcut ? <Kbd shortcut={item.shortcut} /> : item.hint}</span>
      </Item>
    );
  });
}

interface MenuProps {
  items: readonly MenuItem[];
  align?: 'start' | 'end';
  /** The element that opens it. */
  children: ReactElement;
}

export function Menu({ items, align = 'end', children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align={align} sideOffset={4} collisionPadding={8} className={styles.menu}>
          <Items items={items} kit={DropdownMenu} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function ContextMenu({ items, children }: Omit<MenuProps, 'align'>): ReactNode {
  return (
    <RadixContextMenu.Root modal={false}>
      <RadixContextMenu.Trigger asChild disabled={items.length === 0}>
        {children}
      </RadixContextMenu.Trigger>
      <RadixContextMenu.Portal>
        <RadixContextMenu.Content collisionPadding={8} className={styles.menu}>
          <Items items={items} kit={RadixContextMenu} />
        </RadixContextMenu.Content>
      </RadixContextMenu.Portal>
    </RadixContextMenu.Root>
  );
}
