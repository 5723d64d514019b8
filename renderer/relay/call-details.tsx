import { Activity, Pencil, Route } from 'lucide-react';
import type { ReactNode } from 'react';
import { interfaceLabel } from '../../shared/protocol/wire';
import type { LinkedCall, Sequence } from '../../shared/relay/views';
import { editAndResend } from '../composer/open-request';
import { attempt, Button, revealInvisible, UntrustedText } from '../ui';
import styles from './relay.module.css';
import { openTimeline } from './sequence-diagram';

interface CallDetailsProps {
  call: LinkedCall;
  lanes: Sequence['lanes'];
  followed: string | undefined;
  onFollow(id: string | undefined): void;
}

export function CallDetails({ call, lanes, followed, onFollow }: CallDetailsProps): ReactNode {
  const { recordingId, exchange, operation = 'Unknown method', traceId, contextId, taskId, referenceTaskIds } = call;
  const ids = [
    ['trace', traceId],
    ['context', contextId],
    ['task', taskId],
    ...referenceTaskIds.slice(0, 4).map((id) => ['refers to', id]),
  ];
  return (
    <section aria-label="Selected call" className={styles.details}>
      <div className="row">
        <span className="grow truncate">
          <b>{operation}</b>{' '}
          <span className="muted">
            <UntrustedText text={`${lanes[call.from]!.name} → ${lanes[call.to]!.name}`} /> · {interfaceLabel(call)}
          </span>
        </span>
        <Button size="small" icon={Pencil} onClick={() => attempt(() => editAndResend(recordingId, exchange))}>
          Open as request
        </Button>
        <Button size="small" icon={Activity} onClick={() => openTimeline(call)}>
          Open timeline
        </Button>
      </div>
      <div className={styles.ids}>
        {ids.some(([, id]) => id) && <span className="muted">Follow</span>}
        {ids.map(
          ([name, id], index) =>
            id && (
              <Button
                key={index}
                variant="ghost"
                size="small"
                icon={Route}
                title={`Follow ${revealInvisible(id.slice(0, 200))} from agent to agent`}
                aria-pressed={id === followed}
                onClick={() => onFollow(id === followed ? undefined : id)}
              >
                {name} <code>{revealInvisible(id.length > 12 ? id.slice(0, 8) : id)}</code>
              </Button>
            ),
        )}
        {!traceId && <span className="muted">No traceparent was sent.</span>}
      </div>
    </section>
  );
}
