import {
  Activity,
  ArrowLeft,
  ArrowRight,
  ChevronDown,
  ChevronRight,
  CircleAlert,
  Minus,
  TriangleAlert,
  Webhook,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration } from '../../shared/format';
import type { EventKind, Row } from '../../shared/recording/views';
import { ruleOf } from '../../shared/rules/catalogue';
import { Badge, classes, LEVEL_TONES, revealInvisible, StateBadge, UntrustedText, type Tone } from '../ui';
import styles from './timeline.module.css';

const LOOKS: Partial<Record<EventKind, { icon: LucideIcon; tone: Tone }>> = {
  request: { icon: ArrowRight, tone: 'accent' },
  artifact: { icon: ArrowLeft, tone: 'violet' },
  heartbeat: { icon: Activity, tone: 'success' },
  invalid: { icon: TriangleAlert, tone: 'danger' },
  error: { icon: CircleAlert, tone: 'danger' },
  close: { icon: Minus, tone: 'neutral' },
};
const QUIET = new Set<EventKind>(['response', 'heartbeat', 'close']);

interface TimelineRowProps {
  /** Undefined until it is loaded. */
  row?: Row;
  /** The rows around it come from more than one source, so each says which. */
  mixed: boolean;
  onToggle(row: Row): void;
}

export function TimelineRow({ row, mixed, onToggle }: TimelineRowProps): ReactNode {
  if (!row)
    return (
      <span className={styles.placeholder}>
        <span className="visually-hidden">Loading</span>
      </span>
    );
  const { kind, source, finding, mark } = row;
  const { icon, tone } = LOOKS[kind] ?? { icon: ArrowLeft, tone: 'neutral' };
  const Icon = source === 'push' && icon === ArrowLeft ? Webhook : icon;
  const run = row.count > 1 && !row.nested;
  const Chevron = row.expanded ? ChevronDown : ChevronRight;
  return (
    <div
      className={classes(styles.row, (QUIET.has(kind) || mark) && 'muted')}
      onDoubleClick={() => run && onToggle(row)}
    >
      <span className={styles.time}>{formatDuration(row.time)}</span>
      <span data-tone={tone} className={classes(styles.kind, row.nested && styles.nested)}>
        {!row.nested && <Icon aria-hidden />}
        <span className="truncate" title={row.label}>
          {row.label}
        </span>
      </span>
      {run && (
        <span
          className={styles.chevron}
          title={row.expanded ? 'Collapse' : 'Expand'}
          onClick={() => onToggle(row)}
          onDoubleClick={(event) => event.stopPropagation()}
        >
          <Chevron role="img" aria-hidden={false} aria-label={row.expanded ? 'expanded' : 'collapsed'} />
        </span>
      )}
      {row.state && <StateBadge state={row.state} className={classes(mark && styles.unapplied)} />}
      <span className={classes('truncate', styles.text)}>
        {row.title && (
          <span className={styles.title}>
            <UntrustedText text={row.title} />{' '}
          </span>
        )}
        <span className="muted">
          <UntrustedText text={row.detail} />
        </span>
      </span>
      {mark && <Badge tone={mark === 'refused' ? 'danger' : 'warning'}>{mark}</Badge>}
      {finding && (
        <Badge tone={LEVEL_TONES[finding.level]} className={styles.finding} title={revealInvisible(finding.message)}>
          <span className={classes('truncate', styles.rule)}>{ruleOf(finding.rule).title}</span>
          <span className={styles.level}>{finding.level}</span>
        </Badge>
      )}
      {(mixed || source === 'poll' || source === 'push') && !row.nested && (
        <span className={styles.source} data-source={source}>
          {source}
        </span>
      )}
    </div>
  );
}
