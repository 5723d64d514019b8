import type { ReactNode } from 'react';
import { formatDuration } from '../../shared/format';
import type { Overview } from '../../shared/recording/views';
import { STATE_TONES, stateLabel } from '../ui';
import styles from './state-bar.module.css';

const HEIGHT = 12;

interface StateBarProps {
  overview: Overview;
  /** Runs ahead of the last frame while the call is open. */
  duration: number;
  onShow(event: number): void;
}

/** The task's states over time, above a tick for each slice of time in which something arrived. */
export function StateBar({ overview, duration, onShow }: StateBarProps): ReactNode {
  const total = Math.max(duration, 1);
  const share = (time: number): string => `${(100 * time) / total}%`;
  const spans = overview.spans.map((span, index, all) => ({
    ...span,
    length: (all[index + 1]?.from ?? total) - span.from,
  }));
  // The state in which a call ends takes no time, so it stands after the axis.
  const last = spans.at(-1);
  const ending = overview.summary.status !== 'live' && last && last.length < total / 8 ? spans.pop() : undefined;
  const firstAt = overview.spans[0]?.from ?? overview.firstEventAt ?? total;
  const story = overview.spans.slice(-12).map(({ state, from }) => `${stateLabel(state)} at ${formatDuration(from)}`);

  return (
    <div role="img" aria-label={`States over time: ${story.join(', ') || 'none'}`} className={styles.bar}>
      <div className={styles.axis}>
        <div
          className={styles.waiting}
          style={{ width: share(firstAt) }}
          title={`Waiting for the agent · ${formatDuration(firstAt)}`}
        >
          <span>waiting · {formatDuration(firstAt)}</span>
        </div>
        {spans.map(({ state, from, length, event }, index) => {
          const text = `${stateLabel(state)} · ${formatDuration(length)}`;
          const width = share(index === spans.length - 1 ? total - from : length);
          return (
            <div
              key={index}
              data-tone={STATE_TONES[state]}
              className={styles.span}
              style={{ left: share(from), width }}
              title={text}
              onClick={() => onShow(event)}
            >
              <span>{text}</span>
            </div>
          );
        })}
        <svg viewBox={`0 0 ${total} ${HEIGHT}`} preserveAspectRatio="none" className={styles.ticks}>
          <path className={styles.events} d={tickPath(overview, total, 'events')} />
          <path className={styles.heartbeats} d={tickPath(overview, total, 'heartbeats')} />
        </svg>
      </div>
      {ending && (
        <div data-tone={STATE_TONES[ending.state]} className={styles.ending} onClick={() => onShow(ending.event)}>
          {stateLabel(ending.state)}
        </div>
      )}
    </div>
  );
}

function tickPath({ ticks, tickWidth }: Overview, total: number, kind: 'events' | 'heartbeats'): string {
  const most = Math.max(1, ...ticks.map((tick) => tick[kind]));
  return ticks
    .map((tick, index) => {
      if (tick[kind] === 0) return '';
      const x = Math.min((index + 0.5) * tickWidth, total);
      return kind === 'heartbeats' ? `M${x} ${HEIGHT - 2}v0` : `M${x} 0v${HEIGHT * (0.4 + (0.6 * tick[kind]) / most)}`;
    })
    .join('');
}
