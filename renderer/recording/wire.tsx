import { ChevronDown, Network, Pencil } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { formatDuration } from '../../shared/format';
import { headerValue, sendsMessage } from '../../shared/protocol/wire';
import type { ExchangeView } from '../../shared/recording/views';
import { editAndResend, resend } from '../composer/open-request';
import { host } from '../host/host';
import {
  attempt,
  Badge,
  Button,
  EmptyState,
  Menu,
  Pending,
  UntrustedText,
  usePaged,
  usePull,
  whenRecorded,
} from '../ui';
import { ExchangeDetails } from './exchange-details';
import type { PaneStore } from './pane-state';
import { Picker } from './picker';
import styles from './recording.module.css';

interface WireProps {
  recordingId: string;
  agent: string;
  store: PaneStore;
}

export const Wire = memo(function Wire({ recordingId, agent, store }: WireProps): ReactNode {
  const selected = useStore(store, (state) => state.exchange ?? 0);
  const refresh = whenRecorded(recordingId, { keep: true, every: 200 });
  const list = usePaged(recordingId, (page) => host.engine.recordings.exchanges({ recordingId, ...page }), refresh);
  const one = { recordingId, offset: selected, limit: 1 };
  const exchange = usePull(one, () => host.engine.recordings.exchanges(one), refresh).data?.items[0];

  if (list.total === undefined) return <Pending error={list.error} />;
  if (list.total === 0) return <EmptyState icon={Network} title="Nothing has crossed the wire yet" />;
  return (
    <>
      {list.total > 1 && (
        <Picker
          label="Exchanges"
          list={list}
          selected={selected}
          onSelect={(index) => store.setState({ exchange: index })}
        >
          {(item) => (
            <>
              <code className={styles.when}>{formatDuration(item.timing.start)}</code>
              <span className="truncate">
                {item.request.push ? 'Notification' : (item.operation ?? item.request.method)}
              </span>
              <span className="grow truncate muted">
                {item.request.source}
                {item.request.retry && ' · retry'}
              </span>
              <StatusBadge exchange={item} />
            </>
          )}
        </Picker>
      )}
      {exchange && (
        <>
          <div className={styles.toolbar}>
            <StatusBadge exchange={exchange} />
            <code className="grow truncate" title={exchange.request.url}>
              <b>{exchange.request.method}</b> <UntrustedText text={exchange.request.url} />
            </code>
            {exchange.operation && exchange.request.source !== 'push' && (
              <ResendButtons recordingId={recordingId} exchange={exchange} />
            )}
          </div>
          <ExchangeDetails key={exchange.index} agent={agent} recordingId={recordingId} exchange={exchange} />
        </>
      )}
    </>
  );
});

function StatusBadge({
  exchange: { response, failure, error, closedBy, trailers },
}: {
  exchange: ExchangeView;
}): ReactNode {
  if (error?.grpcStatus) return <Badge tone="danger">{error.grpcStatus}</Badge>;
  if (headerValue(trailers ?? [], 'grpc-status') === '0') return <Badge tone="success">OK</Badge>;
  if (response)
    return (
      <Badge
        tone={error || failure || response.status >= 400 ? 'danger' : response.status >= 300 ? 'warning' : 'success'}
      >
        {response.status}
      </Badge>
    );
  return (
    <Badge tone={failure ? 'danger' : 'neutral'}>{failure ? 'failed' : closedBy ? 'no response' : 'waiting'}</Badge>
  );
}

function ResendButtons({
  recordingId,
  exchange: { index, operation },
}: {
  recordingId: string;
  exchange: ExchangeView;
}): ReactNode {
  const items = sendsMessage(operation)
    ? [
        { label: 'Resend with a new message id', run: () => resend(recordingId, index, 'new') },
        { label: 'Resend with the same message id', run: () => resend(recordingId, index, 'same') },
      ]
    : [{ label: 'Resend', run: () => resend(recordingId, index, 'same') }];
  return (
    <>
      <Button size="small" icon={Pencil} onClick={() => attempt(() => editAndResend(recordingId, index))}>
        Edit and resend
      </Button>
      <Menu items={items}>
        <Button
          variant="ghost"
          size="small"
          icon={ChevronDown}
          aria-label="Repeat this call"
          title="Repeat this call"
        />
      </Menu>
    </>
  );
}
