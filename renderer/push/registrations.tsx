import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Registration } from '../../shared/api/push';
import { useAgent } from '../app/agent-store';
import { openRecording } from '../composer/open-request';
import { shortId } from '../composer/request-title';
import { host } from '../host/host';
import { attempt, Button, confirm, CopyButton, IconButton, UntrustedText } from '../ui';
import styles from './push.module.css';

const STEP = 20;

export function Registrations({
  registrations,
  onLeave,
}: {
  registrations: Registration[];
  onLeave(): void;
}): ReactNode {
  const [shown, setShown] = useState(STEP);
  const newestFirst = registrations.toSorted((a, b) => b.createdAt - a.createdAt);
  return (
    <div className={styles.section}>
      <h3 className="caption">Configs that point here</h3>
      {registrations.length === 0 ? (
        <p className="muted">None. To register one, set Mode to Push under a message’s Options, and send it.</p>
      ) : (
        <ul aria-label="Configs" className={styles.configs}>
          {newestFirst.slice(0, shown).map((registration) => (
            <Config key={registration.id} registration={registration} onLeave={onLeave} />
          ))}
        </ul>
      )}
      {registrations.length > shown && (
        <Button variant="ghost" size="small" onClick={() => setShown(shown + STEP)}>
          Show more of the {registrations.length}
        </Button>
      )}
    </div>
  );
}

function Config({ registration, onLeave }: { registration: Registration; onLeave(): void }): ReactNode {
  const { id, url, agent, taskId, recordingId, createdAt } = registration;
  const name = useAgent(agent)?.name ?? agent;
  async function open(): Promise<void> {
    await openRecording(recordingId);
    onLeave();
  }
  async function remove(): Promise<void> {
    const message = 'It is deleted at the agent, and its notifications are no longer accepted.';
    if (await confirm({ title: 'Delete this config?', message, action: 'Delete', danger: true })) {
      await host.engine.push.unregister({ id });
    }
  }
  return (
    <li className="row">
      <div className="grow">
        <p className="truncate">
          <UntrustedText text={taskId ? `${name} · task ${shortId(taskId)}` : name} />{' '}
          <span className="muted">
            · {new Date(createdAt).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' })}
          </span>
        </p>
        <p className="truncate mono muted">{url}</p>
      </div>
      <Button size="small" onClick={() => attempt(open)}>
        Timeline
      </Button>
      <CopyButton label="Copy the URL" text={url} />
      <IconButton icon={Trash2} label="Delete config" onClick={() => attempt(remove)} />
    </li>
  );
}
