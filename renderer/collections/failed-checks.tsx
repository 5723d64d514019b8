import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import type { RecordingSlotProps } from '../app/feature';
import { updateTab, useTabs } from '../app/tab-store';
import type { RequestData } from '../composer/request-data';
import { Button, Notice, UntrustedText } from '../ui';
import styles from './collections.module.css';
import { useVerdicts } from './tab-verdicts';

/** Says over a tab's recording that its checks failed, since the Checks section may not be in view. */
export function FailedChecks({ recordingId }: RecordingSlotProps): ReactNode {
  const tabId = useTabs(({ activeId }) => activeId) ?? '';
  const verdict = useVerdicts((all) => all[tabId]);
  // A call that failed has its own banner.
  const failed = verdict?.results?.filter(({ passed, name }) => !passed && name !== 'call') ?? [];
  if (verdict?.recordingId !== recordingId || (failed.length === 0 && !verdict.problem)) return null;
  const show = (
    <Button size="small" onClick={() => updateTab<RequestData>(tabId, { section: 'checks' })}>
      Show checks
    </Button>
  );
  return (
    <div className={styles.notices}>
      <Notice
        tone="danger"
        title={verdict.problem ? 'The checks could not be made' : `${formatCount(failed.length, 'check')} failed`}
        actions={show}
      >
        <UntrustedText text={verdict.problem ?? failed.map(({ name }) => name).join(', ')} />
      </Notice>
    </div>
  );
}
