import type { ReactNode } from 'react';
import { Notice, UntrustedText, type Tone } from '../ui';
import styles from './preview.module.css';

/** A line above a viewer that says what is wrong with the content, or why less than all of it is shown. */
export function Remark({ text, tone, action }: { text: string; tone?: Tone; action?: ReactNode }): ReactNode {
  return (
    <Notice tone={tone} actions={action} className={styles.remark}>
      <UntrustedText text={text} />
    </Notice>
  );
}
