import { Check, Copy, type LucideIcon } from 'lucide-react';
import { Tooltip as RadixTooltip } from 'radix-ui';
import { useState, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import { host } from '../host/host';
import styles from './button.module.css';
import { classes } from './classes';
import { Spinner } from './feedback';
import { formatShortcut } from './shortcut';
import { attempt } from './toast-store';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'ghost' | 'danger' | 'link';
  size?: 'normal' | 'small';
  icon?: LucideIcon;
  /** Shows a spinner in place of the icon. */
  busy?: boolean;
  /** Shown after the label, and left out of the accessible name. */
  shortcut?: string;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'default', size, icon: Icon, busy, shortcut, className, children, ...rest } = props;
  return (
    <button
      type="button"
      aria-busy={busy}
      className={classes(styles.button, styles[variant], size === 'small' && styles.small, className)}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
      {shortcut && <Kbd shortcut={shortcut} />}
    </button>
  );
}

export function Kbd({ shortcut }: { shortcut: string }): ReactNode {
  return <kbd aria-hidden className={styles.kbd} data-keys={formatShortcut(shortcut)} />;
}

export function Tooltip({ content, children }: { content: ReactNode; children: ReactElement }): ReactNode {
  return (
    <RadixTooltip.Root>
      <RadixTooltip.Trigger asChild>{children}</RadixTooltip.Trigger>
      <RadixTooltip.Portal>
        <RadixTooltip.Content className={styles.tooltip} sideOffset={6} collisionPadding={8}>
          {content}
        </RadixTooltip.Content>
      </RadixTooltip.Portal>
    </RadixTooltip.Root>
  );
}

type IconButtonProps = ButtonProps & { icon: LucideIcon; label: string };

export function IconButton({ label, shortcut, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip
      content={
        <>
          {label} {shortcut && <Kbd shortcut={shortcut} />}
        </>
      }
    >
      <Button variant="ghost" size="small" aria-label={label} className={classes(styles.square, className)} {...rest} />
    </Tooltip>
  );
}

interface CopyButtonProps {
  text: string | (() => string | Promise<string>);
  label?: string;
  /** Visible text. Without it the button is an icon with a tooltip. */
  children?: ReactNode;
}

export function CopyButton({ text, label = 'Copy', children }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  const icon = copied ? Check : Copy;
  const copy = (): Promise<void> =>
    attempt(async () => {
      await host.copyText(typeof text === 'string' ? text : await text());
      setCopied(true);
      setTimeout(() => setCopied(false), 1200);
    });
  if (!children) return <IconButton icon={icon} label={label} onClick={copy} />;
  return (
    <Button variant="ghost" size="small" icon={icon} onClick={copy}>
      {children}
    </Button>
  );
}
