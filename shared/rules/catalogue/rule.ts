import { VERSIONS, type Version } from '../../protocol/wire';
import type { Level, RuleId } from '../finding';

export interface Rule {
  level: Level;
  versions: readonly Version[];
  /** A passive rule needs only ordinary traffic; an active one needs a probe. */
  mode: 'passive' | 'active';
  /** `§n` is in specification 1.0.1, and `0.3§n` in 0.3.0. */
  clause: string;
  title: string;
  /** Why a client will care. */
  why: string;
  fix: string;
}

export type Rules = Record<RuleId, Rule>;

function ruleIn(mode: Rule['mode']) {
  return (
    level: Level,
    version: Version | 'both',
    clause: string,
    words: Pick<Rule, 'title' | 'why' | 'fix'>,
  ): Rule => ({
    level,
    versions: version === 'both' ? VERSIONS : [version],
    mode,
    clause,
    ...words,
  });
}

export const passive = ruleIn('passive');
export const active = ruleIn('active');
