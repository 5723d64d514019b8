import type { ReactNode } from 'react';
import type { Tab } from '../app/tab-store';
import type { RecordingTabData } from './open-recording';
import { RecordingPane } from './recording-pane';

export function RecordingTab({ tab: { data } }: { tab: Tab<RecordingTabData> }): ReactNode {
  return <RecordingPane recordingId={data.recordingId} focusEvent={data.focusEvent} standalone />;
}
