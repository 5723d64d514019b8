import { formatCount } from '../../format';
import type { Comparison } from './comparison';

export function verdictOf({ same, counts, findings }: Comparison): string {
  if (same)
    return `No differences in ${formatCount(counts.same, 'event')}, apart from ids, times and chunk boundaries.`;
  const changes = (['changed', 'removed', 'added', 'same'] as const)
    .filter((change) => counts[change] > 0)
    .map((change) => `${formatCount(counts[change])} ${change === 'same' ? 'the same' : change}`);
  const rules = findings.removed.length + findings.added.length;
  return `Events: ${changes.join(', ')}.${rules > 0 ? ` ${formatCount(rules, 'finding')} on one side only.` : ''}`;
}
