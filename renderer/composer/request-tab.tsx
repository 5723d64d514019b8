import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { endpointWarning } from '../../shared/card/endpoint-warning';
import { updateTab, type Tab } from '../app/tab-store';
import { RecordingPane } from '../recording/recording-pane';
import { useOverview } from '../recording/use-overview';
import { IconButton, Notice, Split } from '../ui';
import { composerExtensions, type Composer } from './composer-extensions';
import { ComposerPane } from './composer-pane';
import styles from './composer.module.css';
import { isAnswering, shownDraft, withShownDraft } from './draft/answer';
import { setActivity, useActivity, type RequestData } from './request-data';
import { startInTab } from './send-request';
import { endpointOf } from './toolbar/endpoint-of';
import { RequestToolbar } from './toolbar/request-toolbar';
import { changed, ComposerContext, useComposerOf } from './use-composer';

export function RequestTab({ tab }: { tab: Tab<RequestData> }): ReactNode {
  const { id, data } = tab;
  const composer = useComposerOf(tab);
  const overview = useOverview(data.recordingId).data;
  const shown: Composer = {
    ...composer,
    draft: shownDraft(data, overview),
    answering: isAnswering(data, overview),
    update: (change) =>
      updateTab<RequestData>(id, (latest) =>
        withShownDraft(latest, overview, changed(shownDraft(latest, overview), change)),
      ),
  };
  const refusal = useActivity((all) => all[id]?.refusal);
  const endpoint = endpointOf(composer);
  const warning = endpoint && endpointWarning(endpoint, composer.agent?.cardUrl);
  const refusalActions = (
    <>
      {composerExtensions.map(
        ({ RefusalAction }, index) => RefusalAction && <RefusalAction key={index} {...composer} code={refusal?.code} />,
      )}
      <IconButton icon={X} label="Dismiss" onClick={() => setActivity(id, { refusal: undefined })} />
    </>
  );

  return (
    <ComposerContext value={composer}>
      <div className="fill">
        <RequestToolbar data={data} overview={overview} />
        {(refusal || warning) && (
          <div className={styles.notices}>
            {refusal && (
              <Notice tone="danger" title="Nothing was sent" actions={refusalActions}>
                {refusal.message}
              </Notice>
            )}
            {warning && <Notice tone="warning">{warning.message}</Notice>}
          </div>
        )}
        <Split id="composer" size="37%" min={[368, 380]}>
          <ComposerContext value={shown}>
            <ComposerPane data={data} overview={overview} />
          </ComposerContext>
          <RecordingPane recordingId={data.recordingId} onSend={(request) => startInTab(id, () => request)} />
        </Split>
      </div>
    </ComposerContext>
  );
}
