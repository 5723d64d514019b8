import { Play, Send } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatClock, formatCount } from '../../shared/format';
import { interfaceLabel } from '../../shared/protocol/wire';
import type { Pace, ReplayedRequest, ReplayStatus } from '../../shared/relay/views';
import { connect } from '../app/connect';
import type { Tab } from '../app/tab-store';
import { withoutMessageKeys } from '../composer/draft/call-request';
import { recallFirst } from '../composer/open-request';
import { openRecordingTab } from '../recording/open-recording';
import { attempt, Badge, Button, Checkbox, EmptyState, Pending, Select, showDialog, UntrustedText } from '../ui';
import styles from './relay.module.css';
import { setPace, startReplay, useRelays, type ReplayData } from './relays';
import { ServerRow } from './server-row';
import { StartDialog } from './start-dialog';

const PACES: { value: Pace; label: string }[] = [
  { value: 'original', label: 'Original pace' },
  { value: 'instant', label: 'At once' },
];

export default function ReplayTab({ tab: { data } }: { tab: Tab<ReplayData> }): ReactNode {
  const relays = useRelays();
  if (!relays.data) return <Pending error={relays.error} />;
  const replay = relays.data.replays.find(({ recordingId }) => recordingId === data.recordingId);
  if (replay) return <RunningReplay replay={replay} />;
  const start = (
    <Button variant="primary" icon={Play} onClick={() => attempt(() => startReplay(data))}>
      Start replay
    </Button>
  );
  return (
    <EmptyState icon={Play} title="This replay is not running" actions={start}>
      A replay answers your client as the agent did, without the agent.
    </EmptyState>
  );
}

/** Opens the recorded request, without the address and credentials that it had. */
async function callReplay({ url, recordingId }: ReplayStatus): Promise<void> {
  const { recalled } = await recallFirst(recordingId);
  if (!recalled) return connect(url);
  const { operation, params, binding, version } = withoutMessageKeys(recalled, ['messageId']);
  return connect(url, { operation, params, binding, version });
}

function RunningReplay({ replay }: { replay: ReplayStatus }): ReactNode {
  const { id, url, pace, interfaces, recordedCalls, answered, unmatched, requests } = replay;
  const [onlyUnmatched, setOnlyUnmatched] = useState(false);
  const changePort = (): Promise<void> =>
    showDialog((close) => (
      <StartDialog
        title="Replay on another port"
        action="Restart"
        start={(port) => startReplay(replay, port)}
        onClose={() => close()}
      />
    ));
  const tryIt = (
    <Button icon={Send} onClick={() => attempt(() => callReplay(replay))}>
      Call it from here
    </Button>
  );
  return (
    <section aria-label="Replay" className="fill">
      <div className={styles.servers}>
        <ServerRow server={replay} verb="answers as" onChangePort={changePort}>
          <Select
            size="small"
            label="Pace"
            className={styles.pace}
            value={pace}
            options={PACES}
            onChange={(next) => attempt(() => setPace(id, next))}
          />
        </ServerRow>
      </div>
      <div className={styles.bar}>
        <span className="muted grow truncate">
          {formatCount(recordedCalls, 'call')} recorded on {interfaces.map(interfaceLabel).join(', ')} ·{' '}
          {formatCount(answered)} answered
        </span>
        {unmatched > 0 && (
          <Checkbox
            label={`Unmatched only (${formatCount(unmatched)})`}
            checked={onlyUnmatched}
            onChange={setOnlyUnmatched}
          />
        )}
      </div>
      {requests.length === 0 ? (
        <EmptyState icon={Play} title="Waiting for requests" actions={tryIt}>
          Give your client <code>{url}</code> in place of the agent’s address.
        </EmptyState>
      ) : (
        <div className="scroll" tabIndex={0} role="region" aria-label="Requests">
          <ul className={styles.requests}>
            {requests
              .map(
                (request, index) => !(onlyUnmatched && request.answer) && <RequestRow key={index} request={request} />,
              )
              .reverse()}
          </ul>
        </div>
      )}
    </section>
  );
}

function RequestRow({ request: { at, name, subject, answer, note } }: { request: ReplayedRequest }): ReactNode {
  return (
    <li>
      <time className="mono muted">{formatClock(at)}</time>
      <Badge tone={answer ? 'success' : 'danger'}>{answer ? 'answered' : 'unmatched'}</Badge>
      <span className="truncate">
        <b>
          <UntrustedText text={name} />
        </b>{' '}
        <span className="muted">
          <UntrustedText text={subject} />
        </span>
      </span>
      {answer ? (
        <Button
          variant="link"
          title="Show the recorded call"
          onClick={() => openRecordingTab(answer.recordingId, { focusEvent: answer.event })}
        >
          {note}
        </Button>
      ) : (
        <span>
          <UntrustedText text={note} />
        </span>
      )}
    </li>
  );
}
