import type { Content } from '../../shared/recording/views';
import { host } from '../host/host';
import type { SlicedContent } from '../host/types';

/** Bytes by range. While `key` stays the same they only grow. */
export interface Source extends SlicedContent {
  key: string;
}

export function recordedSource(recordingId: string, { ref, size }: Content): Source {
  return {
    key: `${recordingId} ${ref}`,
    size,
    read: (offset, length) => host.engine.recordings.read({ recordingId, ref, offset, length }),
  };
}
