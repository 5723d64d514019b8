import { AUTH_RULES } from './auth-rules';
import { CARD_RULES } from './card-rules';
import { CLIENT_RULES } from './client-rules';
import { DATA_RULES } from './data-rules';
import { ERROR_RULES } from './error-rules';
import { PROBE_RULES } from './probe-rules';
import { PUSH_RULES } from './push-rules';
import { STREAM_RULES } from './stream-rules';
import { TASK_RULES } from './task-rules';
import { TRANSPORT_RULES } from './transport-rules';
import type { Rule } from './rule';

export type { Rule };

export const RULES = {
  ...CARD_RULES,
  ...PROBE_RULES,
  ...TRANSPORT_RULES,
  ...DATA_RULES,
  ...TASK_RULES,
  ...STREAM_RULES,
  ...ERROR_RULES,
  ...PUSH_RULES,
  ...AUTH_RULES,
  ...CLIENT_RULES,
};

export type RuleId = keyof typeof RULES;

export function isRuleId(text: string): text is RuleId {
  return Object.hasOwn(RULES, text);
}

export function ruleOf(id: RuleId): Rule {
  return RULES[id];
}
