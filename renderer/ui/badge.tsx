import type { ComponentProps, ReactNode } from 'react';
import type { State } from '../../shared/protocol/states';
import type { Level } from '../../shared/rules/finding';
import { classes } from './classes';
import styles from './feedback.module.css';

/** As `data-tone` on any element, it sets the CSS variables --tone and --tone-soft. */
export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger' | 'violet';

export const STATE_TONES: Record<State, Tone> = {
  submitted: 'neutral',
  working: 'accent',
  'input-required': 'warning',
  'auth-required': 'warning',
  completed: 'success',
  failed: 'danger',
  canceled: 'neutral',
  rejected: 'danger',
  unknown: 'neutral',
};

export const LEVEL_TONES: Record<Level, Tone> = { error: 'danger', warning: 'warning', info: 'neutral' };

export function stateLabel(state: string): string {
  return state.replace('-', ' ');
}

export function Badge({ tone = 'neutral', className, ...rest }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return <span data-tone={tone} className={classes(styles.badge, className)} {...rest} />;
}

export function StateBadge({ state, ...rest }: ComponentProps<'span'> & { state: State }): ReactNode {
  return (
    <Badge tone={STATE_TONES[state]} {...rest}>
      {stateLabel(state)}
    </Badge>
  );
}

/** Colour never stands alone: give a `label`, or put a word beside it. */
export function Dot({ tone, label, pulse }: { tone: Tone; label?: string; pulse?: boolean }): ReactNode {
  return (
    <span
      data-tone={tone}
      role={label && 'img'}
      aria-label={label}
      title={label}
      className={classes(styles.dot, pulse && styles.pulse)}
    />
  );
}
