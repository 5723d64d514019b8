import { ruleOf } from '../rules/catalogue';
import { byLevel, type Finding, type Level, type RuleId } from '../rules/finding';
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

/** One finding per cause: the same rule at the same field, whatever its position in a list. */
export class FindingLog {
  /** Rules that are kept but not shown. */
  muted: ReadonlySet<RuleId> = new Set();
  private readonly byRule = new Map<RuleId, Map<string, Finding>>();
  /** What each event raised, so that a rule can be muted and shown again without folding anew. */
  private readonly byEvent = new Map<TimelineEvent, Finding[]>();

  add(rule: RuleId, message: string, pointer: string, event: TimelineEvent | undefined, lowered?: Level): void {
    let causes = this.byRule.get(rule);
    if (!causes) this.byRule.set(rule, (causes = new Map()));
    const cause = (HABITS.has(rule) ? '*' : pointer.replace(LIST_INDEX, '/*')) + (lowered ?? '');
    const key = causes.has(cause) || causes.size < MAX_CAUSES_PER_RULE ? cause : '*';
    const known = causes.get(key);
    const level = lowered ?? ruleOf(rule).level;
    const finding: Finding = { rule, level, message, pointer, count: 1, event: event?.index };
    if (known) known.count++;
    else causes.set(key, { ...finding });

    if (!event) return;
    const raised = this.byEvent.get(event);
    if (raised && raised.length >= MAX_FINDINGS_PER_EVENT) return;
    if (raised) raised.push(finding);
    else this.byEvent.set(event, [finding]);
    this.show(event, finding);
  }

  /** Replaces the muted rules. */
  mute(rules: Iterable<RuleId>): void {
    this.muted = new Set(rules);
    for (const event of this.byEvent.keys()) {
      event.findings = undefined;
      if (event.run) event.run.finding = undefined;
    }
    for (const [event, raised] of this.byEvent) for (const finding of raised) this.show(event, finding);
  }

  /** Every rule that fired, muted or not. */
  rules(): RuleId[] {
    return [...this.byRule.keys()];
  }

  /** Gravest first, then in order of appearance. */
  all(): Finding[] {
    return [...this.byRule]
      .flatMap(([rule, causes]) =>
        this.muted.has(rule) ? [] : [...causes.values()].map((finding) => ({ ...finding })),
      )
      .sort((a, b) => byLevel(a, b) || (a.event ?? 0) - (b.event ?? 0));
  }

  /** The first time that a rule fired at or after an event, unless it is muted. */
  firstSince(index: number, rule: RuleId): Finding | undefined {
    if (!this.byRule.has(rule)) return undefined;
    for (const event of this.byEvent.keys()) {
      const finding = event.index >= index && event.findings?.find((each) => each.rule === rule);
      if (finding) return finding;
    }
    return undefined;
  }

  private show(event: TimelineEvent, finding: Finding): void {
    if (this.muted.has(finding.rule)) return;
    (event.findings ??= []).push(finding);
    if (event.run) noteFinding(event.run, finding);
  }
}
