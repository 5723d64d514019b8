import { MousePointerClick } from 'lucide-react';
import { memo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { formatCount } from '../../shared/format';
import { parseJson } from '../../shared/json/json';
import { DIALECT_LABELS } from '../../shared/protocol/dialects';
import type { CallError } from '../../shared/protocol/wire';
import type { EventDetail } from '../../shared/recording/views';
import { ruleOf } from '../../shared/rules/catalogue';
import { host } from '../host/host';
import { ContentPreview } from '../previews/content-preview';
import {
  Badge,
  Button,
  classes,
  EmptyState,
  ErrorBoundary,
  KeyValue,
  LEVEL_TONES,
  Notice,
  Pending,
  Tabs,
  UntrustedText,
  usePull,
  whenRecorded,
} from '../ui';
import { ContentsView } from './contents-view';
import type { InspectorView, PaneStore, Selection } from './pane-state';
import styles from './recording.module.css';

/** Characters of an error. The Event and Raw tabs have the whole. */
const MOST_SHOWN = 20_000;

const TABS = [
  { id: 'preview', label: 'Preview' },
  { id: 'event', label: 'Event' },
  { id: 'raw', label: 'Raw' },
  { id: 'task', label: 'Task at this point' },
] as const;

const MARKS = {
  duplicate: { tone: 'warning', text: 'This delivery repeats an earlier one, so it was not applied again.' },
  refused: { tone: 'danger', text: 'This delivery was refused, and changed no task.' },
} as const;

type InspectorProps = Partial<Selection> & { recordingId: string; store: PaneStore };

export const Inspector = memo(function Inspector({
  recordingId,
  store,
  event,
  whole,
  pointer,
}: InspectorProps): ReactNode {
  const view = useStore(store, (state) => state.inspector);
  const query = event === undefined ? undefined : { recordingId, event, whole };
  const { data: detail, error } = usePull(
    query,
    () => host.engine.recordings.event(query!),
    whenRecorded(recordingId, { keep: true, every: 40 }),
  );
  if (!query) return <EmptyState icon={MousePointerClick} title="Select an event" className={styles.inspector} />;

  const showExchange = detail && (
    <Button
      variant="ghost"
      size="small"
      onClick={() => store.setState({ view: 'wire', exchange: detail.row.exchange })}
    >
      Headers
    </Button>
  );
  const mark = detail?.row.mark && MARKS[detail.row.mark];
  const showField = (field: string): void =>
    store.setState({ inspector: 'event', selection: { event: query.event, whole: !!whole, pointer: field } });
  return (
    <Tabs
      label="Views of the event"
      className={styles.inspector}
      tabs={TABS}
      value={view}
      onChange={(inspector) => store.setState({ inspector })}
      actions={
        <>
          {detail?.dialect && (
            <Badge title="The dialect that this payload is written in">{DIALECT_LABELS[detail.dialect]}</Badge>
          )}
          {showExchange}
        </>
      }
    >
      {detail && (mark || detail.findings.length > 0) && (
        <div
          className={classes('stack', styles.padded, styles.notes, detail.row.kind === 'invalid' && styles.unreadable)}
          role="group"
          aria-label="Findings of this event"
          tabIndex={0}
        >
          {mark && <Notice tone={mark.tone}>{mark.text}</Notice>}
          {detail.findings.map((finding, index) => (
            <Notice key={index} tone={LEVEL_TONES[finding.level]}>
              <UntrustedText text={finding.message} /> <span className="muted">{ruleOf(finding.rule).fix}</span>{' '}
              {finding.pointer && finding.pointer !== pointer && (
                <Button variant="link" onClick={() => showField(finding.pointer)}>
                  Show field
                </Button>
              )}
            </Notice>
          ))}
        </div>
      )}
      {detail && detail.row.count > 1 && (view === 'event' || view === 'raw') && (
        <p className={styles.hint}>
          The first of {formatCount(detail.row.count, 'event')}. Expand the row to see the others.
        </p>
      )}
      {detail ? (
        <ErrorBoundary key={`${view} ${detail.row.event} ${detail.row.count > 1}`}>
          <Body recordingId={recordingId} view={view} detail={detail} pointer={pointer} />
        </ErrorBoundary>
      ) : (
        <Pending error={error} />
      )}
    </Tabs>
  );
});

function Body({
  recordingId,
  view,
  detail,
  pointer,
}: {
  recordingId: string;
  view: InspectorView;
  detail: EventDetail;
  pointer?: string;
}): ReactNode {
  const { row, contents, json, raw, error } = detail;
  if (view === 'task') return <TaskAt recordingId={recordingId} detail={detail} />;
  if (view === 'preview' && error)
    return (
      <div className={classes('scroll', styles.padded)} tabIndex={0}>
        <ErrorDetails error={error} />
      </div>
    );
  if (view === 'preview' && contents.length > 0) return <ContentsView recordingId={recordingId} contents={contents} />;
  if (view !== 'raw' && json)
    return (
      <div className="fill">
        <ContentPreview recordingId={recordingId} content={json} view="json" pointer={pointer} />
      </div>
    );
  if (raw?.size)
    return (
      <div className="fill">
        <ContentPreview recordingId={recordingId} content={raw} view="wire" />
      </div>
    );
  return (
    <EmptyState title={<UntrustedText text={row.title || row.label} />}>
      {row.detail && (
        <p>
          <UntrustedText text={row.detail} />
        </p>
      )}
      This event has no body.
    </EmptyState>
  );
}

/** For a run, the task after its last event. It holds still while the run grows, so that it can be read. */
function TaskAt({ recordingId, detail }: { recordingId: string; detail: EventDetail }): ReactNode {
  const [shown, setShown] = useState(detail);
  const query = { recordingId, event: shown.lastEvent };
  const { data, error, loading } = usePull(query, () => host.engine.recordings.taskAt(query));
  if (loading || error) return <Pending error={error} />;
  if (!data) return <EmptyState title="No task yet">The agent had not named a task by this event.</EmptyState>;
  return (
    <div className="fill">
      {shown.row.count > 1 && (
        <p className={styles.hint}>
          After {formatCount(shown.row.count, 'event')} of this row.{' '}
          {detail.lastEvent !== shown.lastEvent && (
            <Button variant="link" onClick={() => setShown(detail)}>
              Catch up
            </Button>
          )}
        </p>
      )}
      <ContentPreview recordingId={recordingId} content={data} view="json" />
    </div>
  );
}

function indented(json: string): string {
  return json.length > MOST_SHOWN ? `${json.slice(0, MOST_SHOWN)}…` : JSON.stringify(parseJson(json), null, 2);
}

export function ErrorDetails({ error }: { error: CallError }): ReactNode {
  return (
    <KeyValue
      rows={[
        ['Error', <UntrustedText key="name" text={error.name} />],
        ['Says', <UntrustedText key="message" text={error.message.slice(0, MOST_SHOWN)} />],
        ['JSON-RPC code', error.code],
        ['HTTP status', error.httpStatus],
        ['gRPC status', error.grpcStatus],
        ['Retry-After', error.retryAfter],
        [
          'Details',
          error.details && (
            <pre className={styles.details}>
              <UntrustedText text={indented(error.details)} />
            </pre>
          ),
        ],
      ]}
    />
  );
}
