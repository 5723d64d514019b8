import type { SecretSet } from '../../shared/masking/secret-set';
import type { Intake } from './intake';
import type { Library } from './library';

/** What a feature's jobs work on, in the recorder's thread. Their arguments and results are plain data. */
export interface JobContext {
  library: Library;
  secrets: SecretSet;
  intake: Intake;
}

export type JobFeature = 'cards' | 'conformance' | 'doctor' | 'relay' | 'traces';

/** Each feature's jobs are loaded on first use. */
export const JOBS: Record<JobFeature, () => Promise<{ jobs(context: JobContext): object }>> = {
  cards: () => import('../agents/card-jobs'),
  conformance: () => import('../conformance/conformance-jobs'),
  doctor: () => import('../doctor/doctor-jobs'),
  relay: () => import('../relay/relay-jobs'),
  traces: () => import('../traces/traces-jobs'),
};
