import { useEffect, type ReactNode } from 'react';
import { updateTab, type Tab } from '../app/tab-store';
import type { RecordingTabData } from './open-recording';
import { RecordingPane } from './recording-pane';
import { useOverview } from './use-overview';

export function RecordingTab({ tab: { id, data } }: { tab: Tab<RecordingTabData> }): ReactNode {
  const title = useOverview(data.title ? undefined : data.recordingId).data?.summary.title;
  useEffect(() => {
    if (title) updateTab<RecordingTabData>(id, { title });
  }, [id, title]);
  return <RecordingPane recordingId={data.recordingId} focusEvent={data.focusEvent} standalone />;
}
