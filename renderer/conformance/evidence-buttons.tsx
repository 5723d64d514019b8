import type { ReactNode } from 'react';
import type { Evidence } from '../../shared/conformance/check-report';
import { editAndResend, openRequest } from '../composer/open-request';
import { host } from '../host/host';
import { openRecordingTab } from '../recording/open-recording';
import { attempt, Button } from '../ui';

export function showEvidence({ recordingId, event }: Evidence): void {
  openRecordingTab(recordingId, { focusEvent: event });
}

async function openAsRequest({ recordingId, exchange }: Evidence): Promise<void> {
  const request = await host.engine.calls.recall({ recordingId, exchange });
  if (request.operation !== 'CreateTaskPushNotificationConfig') return editAndResend(recordingId, exchange);
  // The check's own webhook is gone, so the request gets a new one.
  const { taskId } = JSON.parse(request.params) as { taskId?: string };
  openRequest({ ...request, params: JSON.stringify({ taskId }), follow: 'push' });
}

export function EvidenceButtons({ evidence }: { evidence: Evidence }): ReactNode {
  return (
    <>
      <Button variant="ghost" size="small" onClick={() => showEvidence(evidence)}>
        Show recording
      </Button>
      <Button variant="ghost" size="small" onClick={() => attempt(() => openAsRequest(evidence))}>
        Open as request
      </Button>
    </>
  );
}
