import type { Core } from '../engine/core';
import { recorderJobs } from '../recorder/recorder';
import type { DoctorJobs } from './doctor-jobs';

/** The likely cause of a recording's trouble, if the doctor knows one. */
export function diagnose(core: Core, recordingId: string): Promise<ReturnType<DoctorJobs['diagnose']>> {
  return recorderJobs<DoctorJobs>(core.recorder, 'doctor').diagnose(recordingId);
}
