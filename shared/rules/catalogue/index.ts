import { CARD_RULES } from '../../card/card-rules';
import type { RuleId } from '../finding';
import { AUTH_RULES } from './auth-rules';
import { CLIENT_RULES } from './client-rules';
import { DATA_RULES } from './data-rules';
import { ERROR_RULES } from './error-rules';
import { PUSH_RULES } from './push-rules';
import { STREAM_RULES } from './stream-rules';
import { TASK_RULES } from './task-rules';
import { TRANSPORT_RULES } from './transport-rules';
import type { Rule, Rules } from './rule';

export type { Rule };

export const RULES: Rules = {
  ...CARD_RULES,
  ...TRANSPORT_RULES,
  ...DATA_RULES,
  ...TASK_RULES,
  ...STREAM_RULES,
  ...ERROR_RULES,
  ...PUSH_RULES,
  ...AUTH_RULES,
  ...CLIENT_RULES,
};

export function ruleOf(id: RuleId): Rule {
  const rule = RULES[id];
  if (!rule) throw new Error(`The catalogue has no rule ${id}.`);
  return rule;
}
