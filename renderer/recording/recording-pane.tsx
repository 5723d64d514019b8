import { Activity } from 'lucide-react';
import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { CallRequest } from '../../shared/api/calls';
import type { Overview } from '../../shared/recording/views';
import { useCommand } from '../app/commands';
import type { RecordingSlotProps } from '../app/feature';
import { host } from '../host/host';
import { Badge, classes, EmptyState, ErrorBoundary, Pending, Tabs } from '../ui';
import { Artifacts } from './artifacts';
import { Conversation } from './conversation';
import { Findings } from './findings';
import { paneStoreOf, showEvent, VIEWS, type PaneStore, type View } from './pane-state';
import { ProblemBanner } from './problem-banner';
import { RecordingHeader } from './recording-header';
import styles from './recording.module.css';
import { Timeline } from './timeline';
import { TimelineFilters } from './timeline-filters';
import { useOverview } from './use-overview';
import { Wire } from './wire';

interface RecordingPaneProps {
  /** Undefined before the first call. */
  recordingId?: string;
  /** Starts the calls that the pane offers, such as Cancel task. */
  onSend?(request: CallRequest): unknown;
  focusEvent?: number;
  /** No composer stands beside it, so the pane itself has Stop and says what a waiting task needs. */
  standalone?: boolean;
}

export function RecordingPane({ recordingId, ...rest }: RecordingPaneProps): ReactNode {
  // The next call from the same tab opens in the view that the last one was left in.
  const previous = useRef<PaneStore>(undefined);
  const store = useMemo(
    () => (recordingId ? paneStoreOf(recordingId, previous.current?.getState().view) : undefined),
    [recordingId],
  );
  useEffect(() => {
    previous.current = store;
  }, [store]);
  return (
    <section aria-label="Recording" className={classes('fill', styles.pane)}>
      {recordingId && store ? (
        <ErrorBoundary key={recordingId}>
          <Recording recordingId={recordingId} store={store} {...rest} />
        </ErrorBoundary>
      ) : (
        <EmptyState icon={Activity} title="Nothing sent yet">
          Each event of the reply appears here as it arrives, with its bytes and its timing.
        </EmptyState>
      )}
    </section>
  );
}

function Recording(props: RecordingPaneProps & { recordingId: string; store: PaneStore }): ReactNode {
  const { recordingId, store, onSend = host.engine.calls.start, focusEvent, standalone = false } = props;
  const { data: overview, error } = useOverview(recordingId);
  const view = useStore(store, (state) => state.view);
  useEffect(() => {
    if (focusEvent !== undefined) showEvent(store, focusEvent);
  }, [store, focusEvent]);
  // The user wants the reply to a call just made, wherever they had been reading.
  const calls = overview?.summary.kind === 'call' ? overview.counts.request : undefined;
  const callsSeen = useRef(calls);
  useEffect(() => {
    if (callsSeen.current !== undefined) store.setState({ selection: undefined, follow: true });
    callsSeen.current = calls;
  }, [store, calls]);
  if (!overview) return <Pending error={error} />;

  const slot: RecordingSlotProps = {
    recordingId,
    overview,
    send: async (request) => void (await onSend(request)),
    showEvent: (event, pointer) => showEvent(store, event, pointer),
  };
  return (
    <>
      <RecordingHeader slot={slot} standalone={standalone} />
      <ProblemBanner slot={slot} standalone={standalone} />
      <PaneCommands store={store} />
      <Tabs
        label="Views of the recording"
        tabs={VIEWS.map((tab) => ({ ...tab, badge: badgeOf(tab.id, overview) }))}
        value={view}
        onChange={(next) => store.setState({ view: next })}
        actions={view === 'timeline' && <TimelineFilters store={store} counts={overview.counts} />}
      >
        <ErrorBoundary key={view}>
          {view === 'timeline' && <Timeline recordingId={recordingId} store={store} />}
          {view === 'conversation' && <Conversation recordingId={recordingId} store={store} />}
          {view === 'artifacts' && <Artifacts recordingId={recordingId} store={store} />}
          {view === 'wire' && <Wire agent={overview.summary.agent} recordingId={recordingId} store={store} />}
          {view === 'findings' && <Findings slot={slot} />}
        </ErrorBoundary>
      </Tabs>
    </>
  );
}

function badgeOf(view: View, { artifactCount, findingCount, summary }: Overview): ReactNode {
  if (view === 'artifacts' && artifactCount > 0) return <Badge>{artifactCount}</Badge>;
  if (view !== 'findings' || findingCount === 0) return null;
  return <Badge tone={summary.errors ? 'danger' : summary.warnings ? 'warning' : 'neutral'}>{findingCount}</Badge>;
}

function PaneCommands({ store }: { store: PaneStore }): ReactNode {
  useCommand('recording.search', () => {
    store.setState({ view: 'timeline' });
    requestAnimationFrame(() => document.getElementById('event-search')?.focus());
  });
  return VIEWS.map(({ id }) => <ViewCommand key={id} view={id} store={store} />);
}

function ViewCommand({ view, store }: { view: View; store: PaneStore }): ReactNode {
  useCommand(`recording.${view}`, () => {
    store.setState({ view });
    requestAnimationFrame(() =>
      document.querySelector<HTMLElement>(`.${styles.pane} [role=tabpanel] [tabindex="0"]`)?.focus(),
    );
  });
  return null;
}
