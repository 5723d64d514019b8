import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { ruleOf } from '../../shared/rules/catalogue';
import type { Finding } from '../../shared/rules/finding';
import { Badge, LEVEL_TONES, UntrustedText } from '../ui';
import styles from './finding-card.module.css';

/** What happened, why a client will care, how to fix it, and the clause that says so. */
export function FindingCard({ finding, actions }: { finding: Finding; actions?: ReactNode }): ReactNode {
  const { rule: id, level, message, pointer, count } = finding;
  const rule = ruleOf(id);
  return (
    <article aria-label={id} data-tone={LEVEL_TONES[level]} className={styles.card}>
      <div className={styles.head}>
        <Badge tone={LEVEL_TONES[level]}>{level}</Badge>
        <strong className="grow">{rule.title}</strong>
        {count > 1 && <Badge>{formatCount(count, 'time')}</Badge>}
        {actions}
      </div>
      <p>
        <UntrustedText text={message} />
      </p>
      <dl className={styles.advice}>
        <dt>Why</dt>
        <dd>{rule.why}</dd>
        <dt>Fix</dt>
        <dd>{rule.fix}</dd>
      </dl>
      <div className={styles.foot}>
        <code>{id}</code>
        {pointer && (
          <code>
            <UntrustedText text={pointer} />
          </code>
        )}
        <span>{rule.clause}</span>
      </div>
    </article>
  );
}
