import { openTab, updateTab } from '../app/tab-store';

export interface RecordingTabData {
  recordingId: string;
  title?: string;
  focusEvent?: number;
}

/** Shows a recording by itself, without a composer. */
export function openRecordingTab(recordingId: string, options: Omit<RecordingTabData, 'recordingId'> = {}): void {
  const id = openTab<RecordingTabData>({ kind: 'recording', key: recordingId, data: { recordingId } });
  updateTab<RecordingTabData>(id, options);
}
