import { X } from 'lucide-react';
import { Dialog as RadixDialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './button';
import { classes } from './classes';
import styles from './dialog.module.css';

interface ModalProps {
  onClose(): void;
  /** Pixels, or all of the window. */
  width?: number | 'full';
  /** Must hold a Radix Dialog.Title. */
  children: ReactNode;
}

/** The bare frame of a dialog. It is open while it is rendered. */
export function Modal({ onClose, width = 460, children }: ModalProps): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const returnFocus = (event: Event): void => {
    event.preventDefault();
    if (document.activeElement === document.body) opener?.focus();
  };
  return (
    <RadixDialog.Root open onOpenChange={onClose}>
      <RadixDialog.Portal>
        <RadixDialog.Overlay className={styles.overlay} />
        <RadixDialog.Content
          className={classes(styles.dialog, width === 'full' && styles.full)}
          style={width === 'full' ? undefined : { width }}
          aria-describedby={undefined}
          onCloseAutoFocus={returnFocus}
        >
          {children}
        </RadixDialog.Content>
      </RadixDialog.Portal>
    </RadixDialog.Root>
  );
}

export function Dialog({
  title,
  footer,
  children,
  ...rest
}: ModalProps & { title: string; footer?: ReactNode }): ReactNode {
  return (
    <Modal {...rest}>
      <RadixDialog.Title className={styles.title}>{title}</RadixDialog.Title>
      <div className={styles.body}>{children}</div>
      {footer && <div className={styles.footer}>{footer}</div>}
      <Button
        variant="ghost"
        size="small"
        icon={X}
        aria-label="Close"
        className={styles.close}
        onClick={rest.onClose}
      />
    </Modal>
  );
}

type RenderDialog<Result> = (close: (result?: Result) => void) => ReactNode;
const useDialogs = create<{ open: { id: string; render(): ReactNode }[] }>(() => ({ open: [] }));

/** Shows a dialog from outside React, as in `showDialog((close) => <Dialog onClose={() => close()} …/>)`. */
export function showDialog<Result = void>(render: RenderDialog<Result>): Promise<Result | undefined> {
  const id = crypto.randomUUID();
  return new Promise((resolve) => {
    const close = (result?: Result): void => {
      useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.id !== id) }));
      resolve(result);
    };
    useDialogs.setState(({ open }) => ({ open: [...open, { id, render: () => render(close) }] }));
  });
}

interface Question {
  title: string;
  message: ReactNode;
  /** The verb on the button that agrees, such as "Delete". */
  action: string;
  danger?: boolean;
}

export async function confirm({ title, message, action, danger }: Question): Promise<boolean> {
  const answer = await showDialog<boolean>((close) => (
    <Dialog
      title={title}
      onClose={() => close(false)}
      footer={
        <>
          <Button onClick={() => close(false)}>Cancel</Button>
          <Button variant={danger ? 'danger' : 'primary'} onClick={() => close(true)}>
            {action}
          </Button>
        </>
      }
    >
      {message}
    </Dialog>
  ));
  return answer === true;
}

export function Dialogs(): ReactNode {
  return useDialogs((state) => state.open).map(({ id, render }) => <div key={id}>{render()}</div>);
}
