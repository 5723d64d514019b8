import { Settings2, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StandInStatus } from '../../shared/relay/views';
import { host } from '../host/host';
import { attempt, Button, CopyButton, Dot, IconButton, Notice, UntrustedText } from '../ui';
import styles from './relay.module.css';

interface ServerRowProps {
  server: StandInStatus;
  /** Between the address and the agent's name. */
  verb: string;
  onChangePort(): unknown;
  children?: ReactNode;
}

/** A running tap or replay, with the address to give a client. */
export function ServerRow({ server, verb, onChangePort, children }: ServerRowProps): ReactNode {
  const { id, url, agent, agentName, warnings } = server;
  return (
    <div role="group" aria-label={agentName} className={styles.server}>
      <div className="row">
        <Dot tone="success" label="Running" />
        <code className={styles.address}>{url}</code>
        <CopyButton text={url} label="Copy the address" />
        <span className="grow truncate" title={agent}>
          <span className="muted">{verb} </span>
          <UntrustedText text={agentName} />
        </span>
        {children}
        <IconButton icon={Settings2} label="Change the port" onClick={onChangePort} />
        <Button size="small" icon={Square} onClick={() => attempt(() => host.engine.relay.stop({ id }))}>
          Stop
        </Button>
      </div>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
    </div>
  );
}
