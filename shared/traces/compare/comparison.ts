import type { State } from '../../protocol/states';
import type { Finding } from '../../rules/finding';

/** One thing that happened, without its ids, its times or the cuts between its chunks. */
export interface Step {
  /** Two steps with the same key stand for the same event, even if their contents differ. */
  key: string;
  label: string;
  state?: State;
  title: string;
  /** All that is compared, as text. */
  content: string;
  event: number;
}

/** A recording, ready to be compared. */
export interface Outline {
  steps: Step[];
  findings: Finding[];
}

export type ComparedRow =
  | { change: 'same' | 'changed'; before: Step; after: Step }
  | { change: 'removed'; before: Step; after?: undefined }
  | { change: 'added'; before?: undefined; after: Step }
  // Equal steps, far from any difference.
  | { change: 'skipped'; count: number; before?: undefined; after?: undefined };

export interface Comparison {
  same: boolean;
  counts: Record<'same' | 'changed' | 'removed' | 'added', number>;
  /** A long content is cut to the part around its first difference. */
  rows: ComparedRow[];
  /** Differences beyond the last row. */
  unlisted: number;
  /** Of rules that fire in only one of the two. */
  findings: { removed: Finding[]; added: Finding[] };
}

export function isDifference({ change }: ComparedRow): boolean {
  return change !== 'same' && change !== 'skipped';
}
