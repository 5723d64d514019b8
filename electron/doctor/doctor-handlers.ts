import type { doctorApi } from '../../shared/api/doctor';
import type { Handlers } from '../../shared/api/method';
import type { Core } from '../engine/core';
import { recorderJobs } from '../recorder/recorder';
import { diagnose } from './diagnose';
import type { DoctorJobs } from './doctor-jobs';
import { mutedRulesOf } from './muted-rules';

export function handlers(core: Core): Handlers<typeof doctorApi> {
  const jobs = recorderJobs<DoctorJobs>(core.recorder, 'doctor');
  return {
    diagnose: ({ recordingId }) => diagnose(core, recordingId),
    muted: ({ agent }) => mutedRulesOf(core, agent),
    async setMuted({ agent, rule, muted }) {
      for (const summary of await jobs.setMuted(agent, rule, muted)) {
        core.emit('recordingChanged', { recordingId: summary.id, summary });
      }
      for (const event of ['mutesChanged', 'historyChanged', 'agentsChanged'] as const) core.emit(event, undefined);
    },
  };
}
