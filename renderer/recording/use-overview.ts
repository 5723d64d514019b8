import type { Overview } from '../../shared/recording/views';
import { host } from '../host/host';
import { usePull, whenRecorded, type Pulled } from '../ui';

/** A recording's overview, kept current. `every` is the least milliseconds between two pulls. */
export function useOverview(recordingId: string | undefined, every = 45): Pulled<Overview> {
  return usePull(
    recordingId,
    () => host.engine.recordings.overview({ recordingId: recordingId! }),
    whenRecorded(recordingId, { every }),
  );
}
