import { z } from 'zod';
import type { Diagnosis } from '../doctor/diagnosis';
import { isRuleId, type RuleId } from '../rules/catalogue';
import { method } from './method';

const agent = z.object({ agent: z.string() });
const rule = z.custom<RuleId>((id) => typeof id === 'string' && isRuleId(id), 'There is no such rule.');

export const doctorApi = {
  /** The likely cause of what went wrong in a recording's latest call. Makes no request. */
  diagnose: method(z.object({ recordingId: z.string() })).returns<(Diagnosis & { exchange: number }) | undefined>(),
  /** The rules that are muted for an agent. */
  muted: method(agent).returns<RuleId[]>(),
  /** Hides or shows a rule's findings for an agent's card and all its recordings. No frame changes. */
  setMuted: method(agent.extend({ rule, muted: z.boolean() })).returns(),
};

export interface DoctorEvents {
  mutesChanged: undefined;
}
