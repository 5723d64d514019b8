import { Fragment, useState, type ReactNode } from 'react';
import { excerpt, formatCount } from '../../shared/format';
import { Button, UntrustedText } from '../ui';
import styles from './card.module.css';

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className={styles.section}>
      <div className={styles.sectionHead}>
        <h2 className="caption grow">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Text from the card. The source shows in full what is cut here. */
export function Said({ text, most = 2000 }: { text: string; most?: number }): ReactNode {
  return <UntrustedText text={text.length > most ? excerpt(text, most) : text} />;
}

/** A list that grows on request, so that a huge card cannot stall the page. */
export function Some<Item>({
  of,
  step = 40,
  children,
}: {
  of: readonly Item[];
  step?: number;
  children(item: Item, index: number): ReactNode;
}): ReactNode {
  const [shown, setShown] = useState(step);
  return (
    <>
      {of.slice(0, shown).map((item, index) => children(item, index))}
      {of.length > shown && (
        <Button variant="link" size="small" onClick={() => setShown(shown + 200)}>
          {formatCount(of.length - shown)} more
        </Button>
      )}
    </>
  );
}

export function Chips({ of, mono }: { of: readonly string[]; mono?: boolean }): ReactNode {
  if (of.length === 0) return <span className="muted">none</span>;
  return (
    <span className={styles.chips}>
      <Some of={of} step={20}>
        {(text, index) => (
          <span key={index} className={mono ? styles.code : styles.chip}>
            <Said text={text} most={100} />
          </span>
        )}
      </Some>
    </span>
  );
}

/** Short labelled values. Those without a value are left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const rows = Object.entries(of).filter(([, value]) => value);
  if (rows.length === 0) return null;
  return (
    <dl className={styles.facts}>
      {rows.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
