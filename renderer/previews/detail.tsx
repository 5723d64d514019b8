import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { Badge, splitInvisible, UntrustedText } from '../ui';
import styles from './data.module.css';

/** A longer value may not fit its row, and is spelled out below the list when selected. */
export const DETAIL_CHARACTERS = 36;
const ROW_CHARACTERS = 300;
const MOST_CHARACTERS = 20_000;

/** A value on one line. The line's end may be out of sight, so invisible characters there are announced. */
export function RowText({ text }: { text: string }): ReactNode {
  const rest = splitInvisible(text.slice(0, MOST_CHARACTERS));
  const hides = text.length > DETAIL_CHARACTERS && rest.some((piece) => piece.reveal);
  const line = text.slice(0, ROW_CHARACTERS).replace(/\r\n?|\n/g, '↵');
  return (
    <>
      {hides && <Badge tone="warning">invisible characters</Badge>}
      <UntrustedText text={text.length > ROW_CHARACTERS ? `${line}…` : line} />
    </>
  );
}

/** The values of the selected row in full. */
export function Detail({ entries }: { entries: [name: string, value: string][] }): ReactNode {
  const most = Math.ceil(MOST_CHARACTERS / entries.length);
  return (
    <div role="group" aria-label="Selected value" tabIndex={0} className={styles.detail}>
      {entries.map(([name, value], index) => (
        <p key={index}>
          {name && (
            <span className="muted">
              <RowText text={`${name}: `} />
            </span>
          )}
          <UntrustedText text={value.slice(0, most)} />
          {value.length > most && (
            <span className="muted"> … {formatCount(value.length - most, 'more character')}</span>
          )}
        </p>
      ))}
    </div>
  );
}
