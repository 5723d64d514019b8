import { ruleOf } from '../rules/catalogue';
import type { Finding, Level, RuleId } from '../rules/finding';
import { noteFinding, type TimelineEvent } from './timeline';

/** Past this many different causes under one rule, more are counted with the last. */
const MAX_CAUSES_PER_RULE = 25;
const MAX_FINDINGS_PER_EVENT = 50;

/** One setting of a serializer breaks these at every field, so they have one cause wherever they fire. */
const HABITS = new Set<RuleId>([
  'data/not-camel-case',
  'data/kind-missing',
  'data/legacy-member',
  'data/timestamp-format',
]);

const LIST_INDEX = /\/\d+(?=\/|$)/g;
const LEVEL_ORDER: Record<Level, number> = { error: 0, warning: 1, info: 2 };

/** One finding per cause: the same rule at the same field, whatever its position in a list. */
export class FindingLog {
  private readonly byRule = new Map<RuleId, Map<string, Finding>>();

  add(rule: RuleId, message: string, pointer: string, event: TimelineEvent | undefined): void {
    let causes = this.byRule.get(rule);
    if (!causes) this.byRule.set(rule, (causes = new Map()));
    const cause = HABITS.has(rule) ? '*' : pointer.replace(LIST_INDEX, '/*');
    const key = causes.has(cause) || causes.size < MAX_CAUSES_PER_RULE ? cause : '*';
    const known = causes.get(key);
    const level = known?.level ?? ruleOf(rule).level;
    const finding: Finding = { rule, level, message, pointer, count: 1, event: event?.index };
    if (known) known.count++;
    else causes.set(key, { ...finding });

    if (!event) return;
    event.findings ??= [];
    if (event.findings.length < MAX_FINDINGS_PER_EVENT) event.findings.push(finding);
    if (event.run) noteFinding(event.run, finding);
  }

  /** Gravest first, then in order of appearance. */
  all(): Finding[] {
    return [...this.byRule.values()]
      .flatMap((causes) => [...causes.values()].map((finding) => ({ ...finding })))
      .sort((a, b) => LEVEL_ORDER[a.level] - LEVEL_ORDER[b.level] || (a.event ?? 0) - (b.event ?? 0));
  }
}
