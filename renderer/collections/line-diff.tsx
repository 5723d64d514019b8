import { diffLines } from 'diff';
import { useMemo, type ReactNode } from 'react';
import { classes, UntrustedText } from '../ui';
import styles from './collections.module.css';

const MOST_LINES = 2000;

/** Two short texts as one, with a sign before each line that only one of them has. */
export function LineDiff({ label, before, after }: { label: string; before: string; after: string }): ReactNode {
  const lines = useMemo(() => {
    const changes = diffLines(before, after, { stripTrailingCr: true, maxEditLength: MOST_LINES }) ?? [];
    return changes.flatMap(({ value, added, removed }) =>
      value
        .replace(/\n$/, '')
        .split('\n')
        .map((text) => ({ text: text.slice(0, 500), sign: added ? '+' : removed ? '−' : ' ' })),
    );
  }, [before, after]);
  return (
    <div role="group" aria-label={label} tabIndex={0} className={classes('mono', styles.diff)}>
      {lines.length === 0 && 'The two have too little in common to compare.'}
      {lines.slice(0, MOST_LINES).map(({ text, sign }, index) => (
        <div key={index} data-tone={{ '+': 'success', '−': 'danger' }[sign]}>
          {sign} <UntrustedText text={text} />
        </div>
      ))}
    </div>
  );
}
