import { Bot, Crosshair, MessagesSquare, User } from 'lucide-react';
import { memo, useState, type ReactNode } from 'react';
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

/** The page that ends `back` turns before the last. */
async function pullTurns(recordingId: string, back: number): Promise<Page<Turn> & { offset: number }> {
  const first = await host.engine.recordings.conversation({ recordingId, offset: 0, limit: PAGE });
  const offset = Math.max(0, first.total - back - PAGE);
  return {
    ...(offset === 0 ? first : await host.engine.recordings.conversation({ recordingId, offset, limit: PAGE })),
    offset,
  };
}

export const Conversation = memo(function Conversation({
  recordingId,
  store,
}: {
  recordingId: string;
  store: PaneStore;
}): ReactNode {
  const [back, setBack] = useState(0);
  const { data, error } = usePull(
    [recordingId, back],
    () => pullTurns(recordingId, back),
    whenRecorded(recordingId, { keep: true, every: 45 }),
  );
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
    <div role="group" aria-label="Conversation" tabIndex={0} className={classes('scroll', styles.scroller)}>
      <div className={styles.turns}>
        {data.offset > 0 && (
          <Button size="small" onClick={() => setBack(back + PAGE)}>
            {formatCount(data.offset, 'earlier turn')}
          </Button>
        )}
        {data.items.map((turn, index) => {
          const newTask = turn.taskId !== undefined && turn.taskId !== taskId;
          taskId = turn.taskId ?? taskId;
          return <TurnView key={data.offset + index} turn={turn} newTask={newTask} onShow={show} />;
        })}
        {later > 0 && (
          <Button size="small" onClick={() => setBack(Math.max(0, back - PAGE))}>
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
