import { X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { ReactNode } from 'react';
import { Dot } from './badge';
import { Button } from './button';
import styles from './feedback.module.css';
import { attempt, dismissToast, useToasts } from './toast-store';

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <Toast.Provider>
      {toasts.map(({ id, message, tone, undo, action = undo && { label: 'Undo', run: undo } }) => (
        <Toast.Root
          key={id}
          className={styles.toast}
          duration={action || tone === 'danger' ? 10_000 : 4000}
          onOpenChange={() => dismissToast(id)}
        >
          {tone && <Dot tone={tone} />}
          <Toast.Description className="grow">{message}</Toast.Description>
          {action && (
            <Toast.Action asChild altText={action.label}>
              <Button size="small" onClick={() => attempt(action.run)}>
                {action.label}
              </Button>
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <Button variant="ghost" size="small" icon={X} aria-label="Dismiss" />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className={styles.toasts} />
    </Toast.Provider>
  );
}
