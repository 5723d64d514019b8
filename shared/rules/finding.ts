import type { RuleId } from './catalogue';

export type { RuleId };
export type Level = 'error' | 'warning' | 'info';

/**
 * Says that a rule fired. `message` is one sentence on what happened; `pointer` is into the JSON as received. `level`
 * lowers the rule's own, where its `lower` says so.
 */
export type Report = (rule: RuleId, message: string, pointer?: string, level?: Level) => void;

export interface Finding {
  rule: RuleId;
  level: Level;
  message: string;
  pointer: string;
  /** How often the same cause occurred. */
  count: number;
  /** Index of the first event that showed it. A card's findings have none. */
  event?: number;
}

const LEVEL_ORDER: Record<Level, number> = { error: 0, warning: 1, info: 2 };

/** Sorts the gravest first. */
export function byLevel(a: { level: Level }, b: { level: Level }): number {
  return LEVEL_ORDER[a.level] - LEVEL_ORDER[b.level];
}
