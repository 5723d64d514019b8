import { InvalidArgumentError, type Command } from 'commander';
import type { DoctorJobs } from '../electron/doctor/doctor-jobs';
import type { Core } from '../electron/engine/core';
import { recorderJobs } from '../electron/recorder/recorder';
import { isRuleId, type RuleId } from '../shared/rules/catalogue';
import { collect } from './options';

export interface MuteOptions {
  mute?: RuleId[];
}

export function addMuteOption(command: Command): Command {
  return command.option('--mute <rule>', "leave out a rule's findings (repeatable)", collect(parseRule));
}

/** Mutes rules in a recording, beside those that are muted for its agent. */
export async function muteForRun(core: Core, recordingId: string, rules: RuleId[] | undefined): Promise<void> {
  if (rules) await recorderJobs<DoctorJobs>(core.recorder, 'doctor').muteIn(recordingId, rules);
}

function parseRule(text: string): RuleId {
  const id = text.trim().toLowerCase();
  if (isRuleId(id)) return id;
  throw new InvalidArgumentError('There is no such rule. Give one id as a finding prints it, such as stream/buffered.');
}
