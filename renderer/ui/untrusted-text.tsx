import type { ReactNode } from 'react';
import styles from './feedback.module.css';
import { revealInvisible, splitInvisible } from './split-invisible';

// Beyond this many marks, elements would stall the window, so the text is revealed as one string.
const MOST_PIECES = 2000;

/** Text from an agent, with the characters shown that could hide an instruction or reorder what is read. */
export function UntrustedText({ text }: { text: string }): ReactNode {
  const pieces = splitInvisible(text);
  if (pieces.length > MOST_PIECES) return revealInvisible(text);
  return pieces.map(({ text: visible, reveal }, index) =>
    reveal ? (
      <mark key={index} className={styles.hidden} title={reveal.description}>
        {reveal.label}
      </mark>
    ) : (
      visible
    ),
  );
}
