import { CircleAlert, CircleCheck, Info, LoaderCircle, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge';
import { classes } from './classes';
import styles from './feedback.module.css';

const TONE_ICONS: Partial<Record<Tone, LucideIcon>> = {
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

/** A danger notice is an alert. */
export function Notice({ tone = 'neutral', icon, title, actions, className, children }: NoticeProps): ReactNode {
  const Icon = icon ?? TONE_ICONS[tone] ?? Info;
  return (
    <div data-tone={tone} role={tone === 'danger' ? 'alert' : 'note'} className={classes(styles.notice, className)}>
      <Icon aria-hidden />
      <div className={styles.noticeContent}>
        <div className={styles.noticeText}>
          {title && <strong>{title}</strong>}
          {children && <div>{children}</div>}
        </div>
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
    </div>
  );
}

export function EmptyState({ icon: Icon, tone, title, actions, className, children }: NoticeProps): ReactNode {
  return (
    <div className={classes(styles.empty, className)}>
      {Icon && (
        <span data-tone={tone ?? 'neutral'} className={styles.emblem}>
          <Icon aria-hidden />
        </span>
      )}
      <strong>{title}</strong>
      {children && <div className="muted">{children}</div>}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}

export function Spinner({ label }: { label?: string }): ReactNode {
  return <LoaderCircle className={styles.spinner} role={label && 'img'} aria-label={label} aria-hidden={!label} />;
}

/** Fills a pane while it loads. It appears only after a moment, so that a quick load does not flash. */
export function Loading({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <div className={classes(styles.empty, styles.loading)}>
      <Spinner label={label} />
    </div>
  );
}

/** What a pane shows until its data is there: why it could not be had, or that it is loading. */
export function Pending({ error }: { error?: string }): ReactNode {
  if (!error) return <Loading />;
  return (
    <EmptyState icon={CircleAlert} tone="danger" title="This could not be loaded">
      {error}
    </EmptyState>
  );
}

/** Without a value it only shows that work is going on. */
export function Progress({ label, value, max = 1 }: { label: string; value?: number; max?: number }): ReactNode {
  return (
    <div role="progressbar" aria-label={label} aria-valuenow={value} aria-valuemax={max} className={styles.progress}>
      <div
        className={classes(value === undefined && styles.sweep)}
        style={{ width: `${value === undefined ? 30 : (100 * value) / (max || 1)}%` }}
      />
    </div>
  );
}

/** Rows whose value is undefined are left out. */
export function KeyValue({
  rows,
  mono,
}: {
  rows: readonly (readonly [ReactNode, ReactNode])[];
  mono?: boolean;
}): ReactNode {
  return (
    <dl className={classes(styles.pairs, mono && 'mono')}>
      {rows.map(
        ([key, value], index) =>
          value !== undefined && (
            <div key={index}>
              <dt>{key}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
