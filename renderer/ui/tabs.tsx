import { Tabs as RadixTabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { classes } from './classes';
import styles from './tabs.module.css';

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly { id: Id; label: string; badge?: ReactNode }[];
  value: Id;
  onChange(id: Id): void;
  /** Stands at the right of the strip. */
  actions?: ReactNode;
  className?: string;
  /** The content of the selected tab. It fills the rest and does its own scrolling. */
  children: ReactNode;
}

export function Tabs<Id extends string>({
  label,
  tabs,
  value,
  onChange,
  actions,
  className,
  children,
}: TabsProps<Id>): ReactNode {
  return (
    <RadixTabs.Root value={value} onValueChange={(id) => onChange(id as Id)} className={classes('fill', className)}>
      <div className={styles.strip}>
        <RadixTabs.List aria-label={label} className={styles.list}>
          {tabs.map((tab) => (
            <RadixTabs.Trigger key={tab.id} value={tab.id} className={styles.tab}>
              {tab.label} {tab.badge}
            </RadixTabs.Trigger>
          ))}
        </RadixTabs.List>
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
      <RadixTabs.Content value={value} tabIndex={-1} className={classes('fill', styles.panel)}>
        {children}
      </RadixTabs.Content>
    </RadixTabs.Root>
  );
}
