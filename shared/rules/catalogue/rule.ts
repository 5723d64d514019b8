import { VERSIONS, type Version } from '../../protocol/wire';
import { citation } from '../citation';
import type { Level } from '../finding';

export interface Rule {
  level: Level;
  versions: readonly Version[];
  /** A passive rule needs only ordinary traffic; an active one needs a probe. */
  mode: 'passive' | 'active';
  /** Such as "§3.1.2 of 1.0; §6.1 of 0.3". */
  clause: string;
  title: string;
  /** Why a client will care. */
  why: string;
  fix: string;
  /** When and why a finding is given a lower level. */
  lower?: string;
}

export type Rules = Record<`${string}/${string}`, Rule>;

function ruleIn(mode: Rule['mode']) {
  return (
    level: Level,
    version: Version | 'both',
    clause: string,
    words: Pick<Rule, 'title' | 'why' | 'fix' | 'lower'>,
  ): Rule => ({
    level,
    versions: version === 'both' ? VERSIONS : [version],
    mode,
    clause: citation(clause),
    ...words,
  });
}

export const passive = ruleIn('passive');
export const active = ruleIn('active');
