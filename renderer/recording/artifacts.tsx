import { Download, Package } from 'lucide-react';
import { createElement, memo, useState, type ReactNode } from 'react';
import { excerpt, formatCount } from '../../shared/format';
import type { ArtifactView, Content } from '../../shared/recording/views';
import { host } from '../host/host';
import { saveAll } from '../previews/save-content';
import { attempt, Badge, Button, EmptyState, Pending, UntrustedText, usePaged, usePull, whenRecorded } from '../ui';
import { ContentsView } from './contents-view';
import { iconOf, sizeLabel } from './describe-contents';
import { showEvent, type PaneStore } from './pane-state';
import { Picker } from './picker';
import styles from './recording.module.css';

async function saveEverything(recordingId: string): Promise<void> {
  const contents: Content[] = [];
  for (let offset = 0, total = 1; offset < total; offset += 1000) {
    const page = await host.engine.recordings.artifacts({ recordingId, offset, limit: 1000 });
    contents.push(...page.items.flatMap((artifact) => artifact.contents));
    total = page.total;
  }
  await saveAll(recordingId, contents);
}

export const Artifacts = memo(function Artifacts({
  recordingId,
  store,
}: {
  recordingId: string;
  store: PaneStore;
}): ReactNode {
  const [selected, setSelected] = useState(0);
  const list = usePaged(
    recordingId,
    (page) => host.engine.recordings.artifacts({ recordingId, ...page }),
    whenRecorded(recordingId, { every: 200 }),
  );
  const one = { recordingId, offset: selected, limit: 1 };
  const artifact = usePull(one, () => host.engine.recordings.artifacts(one), whenRecorded(recordingId, { keep: true }))
    .data?.items[0];

  if (list.total === undefined) return <Pending error={list.error} />;
  if (list.total === 0) {
    return (
      <EmptyState icon={Package} title="No artifacts">
        What a task produces appears here. An answer that came as a message is in Conversation.
      </EmptyState>
    );
  }
  return (
    <>
      <Picker label="Artifacts" list={list} selected={selected} onSelect={setSelected}>
        {({ name, artifactId, description, contents }) => (
          <>
            {createElement(iconOf(contents[0]), { 'aria-hidden': true })}
            <span className="truncate">
              <UntrustedText text={excerpt(name || artifactId)} />
            </span>
            <span className="grow truncate muted">
              <UntrustedText text={excerpt(description || contents[0]?.mediaType || '')} />
            </span>
            <span className="muted">{sizeLabel(contents)}</span>
          </>
        )}
      </Picker>
      {artifact && (
        <>
          <div className={styles.toolbar}>
            <Ledger artifact={artifact} />
            <span className="grow" />
            <Button variant="ghost" size="small" onClick={() => showEvent(store, artifact.event)}>
              Show event
            </Button>
            <Button size="small" icon={Download} onClick={() => attempt(() => saveEverything(recordingId))}>
              Save all
            </Button>
          </div>
          {artifact.contents.length > 0 ? (
            <ContentsView
              key={`${artifact.taskId} ${artifact.artifactId}`}
              recordingId={recordingId}
              contents={artifact.contents}
            />
          ) : (
            <EmptyState title="This artifact has no parts" />
          )}
        </>
      )}
    </>
  );
});

const SNAPSHOTS = {
  same: <Badge tone="success">same in the task</Badge>,
  different: <Badge tone="danger">differs in the task</Badge>,
  missing: <Badge tone="warning">missing from the task</Badge>,
};

/** How an artifact arrived. */
function Ledger({ artifact }: { artifact: ArtifactView }): ReactNode {
  const { chunks, sources, finished, orphanChunks, replacements, snapshot } = artifact;
  return (
    <>
      <span className="muted">
        {chunks > 1 ? formatCount(chunks, 'chunk') : 'In one piece'} by {sources.join(' and ')}
      </span>
      {chunks > 1 && (
        <Badge tone={finished ? 'success' : 'neutral'}>{finished ? 'last chunk seen' : 'no last chunk'}</Badge>
      )}
      {orphanChunks > 0 && <Badge tone="warning">{formatCount(orphanChunks)} appended to nothing</Badge>}
      {replacements > 0 && <Badge tone="warning">replaced {formatCount(replacements, 'time')}</Badge>}
      {snapshot && SNAPSHOTS[snapshot]}
    </>
  );
}
