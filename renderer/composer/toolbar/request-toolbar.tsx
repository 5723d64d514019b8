import type { ReactNode } from 'react';
import { supports } from '../../../shared/protocol/operations';
import { OPERATIONS, sendsMessage, type Operation } from '../../../shared/protocol/wire';
import type { Overview } from '../../../shared/recording/views';
import { updateTab } from '../../app/tab-store';
import { ErrorBoundary, Select } from '../../ui';
import { composerExtensions } from '../composer-extensions';
import { withOperation } from '../draft/params';
import { OPERATION_HELP } from '../operation-help';
import type { RequestData } from '../request-data';
import { useComposer } from '../use-composer';
import { AddressBox } from './address-box';
import { CopyAsMenu } from './copy-as-menu';
import { endpointOf } from './endpoint-of';
import { InterfacePicker } from './interface-picker';
import { SendButton } from './send-button';
import styles from './toolbar.module.css';

export function RequestToolbar({ data, overview }: { data: RequestData; overview?: Overview }): ReactNode {
  const composer = useComposer();
  const { draft, tabId, update } = composer;
  const endpoint = endpointOf(composer);
  const options = OPERATIONS.map((value) => ({
    value,
    label: value,
    hint: endpoint && !supports(endpoint, value) ? `Not in ${endpoint.version}` : OPERATION_HELP[value].hint,
  }));
  function choose(operation: Operation): void {
    update(withOperation(draft, operation, overview?.task?.id));
    // Another kind of call has another form to fill in, unless the user is writing it as text.
    const sameForm = sendsMessage(operation) && sendsMessage(draft.operation);
    if (!sameForm && data.section !== 'json' && data.section !== 'wire')
      updateTab<RequestData>(tabId, { section: undefined });
  }
  return (
    <div className={styles.toolbar}>
      <Select
        label="Operation"
        className={styles.operation}
        value={draft.operation}
        options={options}
        onChange={choose}
      />
      <InterfacePicker />
      <AddressBox direct={data.direct ?? false} />
      <SendButton data={data} overview={overview} />
      {composerExtensions
        .flatMap(({ toolbarActions = [] }) => toolbarActions)
        .map((Action, index) => (
          <ErrorBoundary key={index} quiet>
            <Action {...composer} />
          </ErrorBoundary>
        ))}
      <CopyAsMenu />
    </div>
  );
}
