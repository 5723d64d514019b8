import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { messageOf, UserError } from '../../shared/user-error';
import { openRequest } from '../composer/open-request';
import { host } from '../host/host';
import { Button, IconButton, Notice, UntrustedText } from '../ui';
import { useConnection } from './connect';
import { contributions, Slots } from './registry';
import styles from './shell.module.css';

const MOST_NOTICES = 3;

// A store, so that a notice from before the first render is kept.
const useNotices = create<{ notices: string[]; lost?: string }>(() => ({ notices: [] }));
host.on('notice', ({ message }) =>
  useNotices.setState(({ notices }) => ({ notices: [...new Set([...notices, message])].slice(-MOST_NOTICES) })),
);
host.onConnectionLost((lost) => useNotices.setState({ lost }));

/** What concerns the whole workspace: a lost server, the engine's notices, and a Connect that failed. */
export function Banners(): ReactNode {
  const { notices, lost } = useNotices();
  const failure = useConnection((connection) => connection.failure);
  return (
    <div className={styles.banners}>
      {lost && <Notice tone="danger">{lost}</Notice>}
      {notices.map((message) => (
        <Notice
          key={message}
          tone="warning"
          actions={
            <IconButton
              icon={X}
              label="Dismiss"
              onClick={() => useNotices.setState({ notices: notices.filter((other) => other !== message) })}
            />
          }
        >
          <span role="alert">{message}</span>
        </Notice>
      ))}
      {failure && <ConnectFailure {...failure} />}
    </div>
  );
}

function ConnectFailure({ address, error }: { address: string; error: unknown }): ReactNode {
  const dismiss = (): void => useConnection.setState({ failure: undefined });
  const callBare = (): void => {
    openRequest({ agent: address.trim(), binding: 'grpc' });
    dismiss();
  };
  const cardless = error instanceof UserError && error.code === 'no-card';
  const actions = (
    <>
      {cardless && (
        <Button size="small" onClick={callBare}>
          Use gRPC without a card
        </Button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </>
  );
  return (
    <>
      <Notice tone="danger" title="The agent's card could not be read" actions={actions}>
        <UntrustedText text={messageOf(error)} />
      </Notice>
      <Slots of={contributions('connectPanels')} props={{ address, error }} />
    </>
  );
}
