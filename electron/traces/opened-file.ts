import type { SecretSet } from '../../shared/masking/secret-set';
import type { Imported, RecordingStream } from '../../shared/traces/trace';

/** A trace or HAR file whose frames are well formed, but may hold secrets. */
export interface OpenedFile {
  about: Omit<Imported, 'recordingIds'>;
  recordings: RecordingStream[];
  /** Secret values that the file gives away, to be masked before their first appearance. */
  secrets?: SecretSet;
  close?(): void;
}
