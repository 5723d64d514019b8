import { useState, type CSSProperties, type ReactNode } from 'react';
import { formatClock, formatCount, formatDuration } from '../../shared/format';
import type { LinkedCall, Sequence } from '../../shared/relay/views';
import { openRecordingTab } from '../recording/open-recording';
import { Badge, classes, LEVEL_TONES, revealInvisible, Spinner, StateBadge, UntrustedText, VirtualList } from '../ui';
import styles from './sequence.module.css';

const ROW_HEIGHT = 36;
const MIN_LANE_WIDTH = 170;

export function keyOf({ recordingId, exchange }: LinkedCall): string {
  return `${recordingId}/${exchange}`;
}

export function openTimeline({ recordingId, event, text, operation }: LinkedCall): void {
  openRecordingTab(recordingId, { title: text || operation, focusEvent: event });
}

interface SequenceDiagramProps {
  sequence: Sequence;
  selected: string | undefined;
  onSelect(key: string): void;
}

/** A lane for each agent and a row for each request and reply. Only the rows in view exist. */
export function SequenceDiagram({
  sequence: { lanes, calls, arrows },
  selected,
  onSelect,
}: SequenceDiagramProps): ReactNode {
  const [follow, setFollow] = useState(selected === undefined);
  const [onReply, setOnReply] = useState(false);
  const callAt = (index: number): LinkedCall => calls[arrows[index]!.call]!;
  const position = arrows.findIndex(({ call, reply }) => reply === onReply && keyOf(calls[call]!) === selected);
  const select = (index: number): void => {
    setOnReply(arrows[index]!.reply);
    setFollow(false);
    onSelect(keyOf(callAt(index)));
  };
  const header = (
    <div className={classes(styles.row, styles.header)} aria-hidden>
      <span />
      <div className={styles.lanes}>
        {lanes.map(({ agent, name }) => (
          <span key={agent} className={styles.name} title={agent || 'Any caller that is not a tapped agent'}>
            <span className="truncate">{revealInvisible(name)}</span>
          </span>
        ))}
      </div>
    </div>
  );
  return (
    <VirtualList
      label="Sequence diagram"
      style={{ '--lanes': lanes.length } as CSSProperties}
      count={arrows.length}
      rowHeight={ROW_HEIGHT}
      header={header}
      contentWidth={lanes.length * MIN_LANE_WIDTH}
      follow={follow}
      onFollow={setFollow}
      selected={position < 0 ? undefined : position}
      onSelect={select}
      onKeyDown={({ key }) => key === 'Enter' && position >= 0 && openTimeline(callAt(position))}
      rowProps={(index) => ({ onDoubleClick: () => openTimeline(callAt(index)) })}
      renderRow={(index) => (
        <Arrow
          call={callAt(index)}
          reply={arrows[index]!.reply}
          lanes={lanes}
          chosen={keyOf(callAt(index)) === selected}
        />
      )}
    />
  );
}

interface ArrowProps {
  call: LinkedCall;
  reply: boolean;
  lanes: Sequence['lanes'];
  chosen: boolean;
}

function Arrow({ call, reply, lanes, chosen }: ArrowProps): ReactNode {
  const [from, to] = reply ? [call.to, call.from] : [call.from, call.to];
  const finding = reply ? call.findings?.reply : call.findings?.request;
  const share = 100 / lanes.length;
  const place = { left: `${(Math.min(from, to) + 0.5) * share}%`, width: `${Math.abs(to - from) * share}%` };
  return (
    <div className={styles.row}>
      <time className={styles.time}>{formatClock(reply ? call.endedAt! : call.startedAt)}</time>
      <div className={styles.lanes}>
        {lanes.map(({ agent }) => (
          <i key={agent} className={styles.lifeline} />
        ))}
        <div
          className={classes(styles.arrow, reply && styles.reply, to < from && styles.leftward)}
          data-tone={reply && call.failed ? 'danger' : chosen ? 'accent' : 'neutral'}
          style={place}
        >
          <span className="visually-hidden">
            {lanes[from]!.name} to {lanes[to]!.name}:{' '}
          </span>
          {reply ? <ReplyLabel call={call} /> : <RequestLabel call={call} />}
          {finding && (
            <Badge tone={LEVEL_TONES[finding.level]} title={finding.message} className={styles.finding}>
              <span className="truncate">{finding.rule}</span>
            </Badge>
          )}
        </div>
      </div>
    </div>
  );
}

function RequestLabel({ call: { operation, text, endedAt, guessed } }: { call: LinkedCall }): ReactNode {
  return (
    <>
      {endedAt === undefined && <Spinner label="Open" />}
      {guessed && <Badge title="Several tapped agents were at work under this call’s ids">caller guessed</Badge>}
      <span className="truncate">
        <b>{operation ?? 'Unknown method'}</b>{' '}
        <span className="muted">
          <UntrustedText text={text} />
        </span>
      </span>
    </>
  );
}

function ReplyLabel({ call: { state, outcome, failed, events, startedAt, endedAt } }: { call: LinkedCall }): ReactNode {
  return (
    <>
      {state && <StateBadge state={state} />}
      {outcome && <Badge tone={failed ? 'danger' : 'neutral'}>{revealInvisible(outcome)}</Badge>}
      <span className="muted truncate">
        {events > 1 && `${formatCount(events, 'event')} · `}
        {formatDuration(endedAt! - startedAt)}
      </span>
    </>
  );
}
