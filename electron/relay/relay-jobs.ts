import type { JobContext } from '../recorder/jobs';

export function jobs(_context: JobContext): object {
  return {};
}
