import { Bot, Crosshair, MessagesSquare, User } from 'lucide-react';
import { memo, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import type { Page } from '../../shared/api/recordings';
import { formatCount } from '../../shared/format';
import type { Turn } from '../../shared/recording/views';
import { host } from '../host/host';
import { ContentPreview } from '../previews/content-preview';
import {
  Button,
  classes,
  EmptyState,
  IconButton,
  Pending,
  StateBadge,
  UntrustedText,
  usePull,
  whenRecorded,
} from '../ui';
import styles from './conversation.module.css';
import { openRecordingTab } from './open-recording';
import { showEvent, type PaneStore } from './pane-state';

const PAGE = 30;
const MOST_PARTS = 8;
const CARRIERS: Record<Turn['carrier'], string> = {
  message: '',
  status: 'status message',
  artifact: 'artifact',
  history: "from the task's history",
};

/** The page that ends before the turn `end`, or else the latest. */
async function pullTurns(recordingId: string, end?: number): Promise<Page<Turn> & { offset: number; end?: number }> {
  const last = end ?? (await host.engine.recordings.conversation({ recordingId, offset: 0, limit: 0 })).total;
  const offset = Math.max(0, last - PAGE);
  return { ...(await host.engine.recordings.conversation({ recordingId, offset, limit: last - offset })), offset, end };
}

export const Conversation = memo(function Conversation({
  recordingId,
  store,
}: {
  recordingId: string;
  store: PaneStore;
}): ReactNode {
  const [place, setPlace] = useState<{ end?: number; forward?: boolean }>({});
  const scroller = useRef<HTMLDivElement>(null);
  const { data, error } = usePull(
    [recordingId, place.end],
    () => pullTurns(recordingId, place.end),
    whenRecorded(recordingId, { keep: true, every: 45 }),
  );
  // Reading goes on from the edge by which the page was entered. In a reversed column, 0 is the end.
  const arrived = data?.end === place.end;
  useLayoutEffect(() => {
    if (arrived) scroller.current?.scrollTo(0, place.forward ? -scroller.current.scrollHeight : 0);
  }, [arrived, place]);
  if (!data) return <Pending error={error} />;
  if (data.total === 0)
    return (
      <EmptyState icon={MessagesSquare} title="Nothing was said">
        Messages and artifacts of this context appear here, across all its tasks.
      </EmptyState>
    );

  const later = data.total - data.offset - data.items.length;
  const show = ({ recordingId: other, event }: Turn): void =>
    other === recordingId ? showEvent(store, event) : openRecordingTab(other, { focusEvent: event });
  let taskId: string | undefined;
  return (
    <div
      ref={scroller}
      role="group"
      aria-label="Conversation"
      tabIndex={0}
      className={classes('scroll', styles.scroller)}
    >
      <div className={styles.turns}>
        {data.offset > 0 && (
          <Button size="small" onClick={() => setPlace({ end: data.offset })}>
            {formatCount(data.offset, 'earlier turn')}
          </Button>
        )}
        {data.items.map((turn, index) => {
          const newTask = turn.taskId !== undefined && turn.taskId !== taskId;
          taskId = turn.taskId ?? taskId;
          return <TurnView key={data.offset + index} turn={turn} newTask={newTask} onShow={show} />;
        })}
        {later > 0 && (
          <Button
            size="small"
            onClick={() => setPlace({ end: later > PAGE ? data.total - later + PAGE : undefined, forward: true })}
          >
            {formatCount(later, 'later turn')}
          </Button>
        )}
      </div>
    </div>
  );
});

function TurnView({ turn, newTask, onShow }: { turn: Turn; newTask: boolean; onShow(turn: Turn): void }): ReactNode {
  const { role, carrier, name, state, contents, recordingId } = turn;
  const Avatar = role === 'user' ? User : Bot;
  return (
    <article className={styles.turn} data-role={role}>
      <span data-tone={role === 'user' ? 'accent' : 'violet'} className={styles.avatar}>
        <Avatar aria-hidden />
      </span>
      <div className={styles.byline}>
        <strong>{role === 'user' ? 'You' : 'Agent'}</strong>
        <span className="truncate">
          {CARRIERS[carrier]} <UntrustedText text={name ?? ''} />
        </span>
        {state && <StateBadge state={state} />}
        <span className="grow" />
        {newTask && (
          <span>
            task{' '}
            <code>
              <UntrustedText text={turn.taskId!.slice(0, 8)} />
            </code>
          </span>
        )}
        <time>{new Date(turn.at).toLocaleTimeString()}</time>
        <IconButton icon={Crosshair} label="Show event" onClick={() => onShow(turn)} />
      </div>
      <div className={styles.contents}>
        {contents.slice(0, MOST_PARTS).map((content, index) => (
          <ContentPreview key={index} recordingId={recordingId} content={content} compact />
        ))}
        {contents.length > MOST_PARTS && (
          <Button variant="link" onClick={() => onShow(turn)}>
            {formatCount(contents.length - MOST_PARTS, 'more part')}
          </Button>
        )}
      </div>
    </article>
  );
}
