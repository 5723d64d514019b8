import type { ReactNode } from 'react';
import { classes, ErrorBoundary } from '../ui';
import styles from './editor.module.css';

export function EditorFrame({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className={classes('fill', styles.frame)}>
      <ErrorBoundary>{children}</ErrorBoundary>
    </div>
  );
}
