import { isRuleId, type RuleId } from '../../shared/rules/catalogue';
import type { Finding } from '../../shared/rules/finding';
import type { Core } from '../engine/core';

/** The kind of the stored documents, which are lists of rule ids by agent address. */
export const MUTED_RULES = 'muted-rules';

export function parseMutedRules(document: string | undefined): RuleId[] {
  return (JSON.parse(document ?? '[]') as string[]).filter(isRuleId);
}

export async function mutedRulesOf(core: Core, agent: string): Promise<RuleId[]> {
  return parseMutedRules(await core.recorder.getDocument(MUTED_RULES, agent));
}

export function withoutMuted<Report extends { findings: Finding[] }>(report: Report, muted: RuleId[]): Report {
  return { ...report, findings: report.findings.filter(({ rule }) => !muted.includes(rule)) };
}
