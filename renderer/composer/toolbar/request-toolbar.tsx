import type { ReactNode } from 'react';
import { OPERATIONS } from '../../../shared/protocol/wire';
import type { Overview } from '../../../shared/recording/views';
import { ErrorBoundary, Select } from '../../ui';
import { composerExtensions } from '../composer-extensions';
import { withOperation } from '../draft/params';
import { OPERATION_HELP } from '../operation-help';
import type { RequestData } from '../request-data';
import { useComposer } from '../use-composer';
import { AddressBox } from './address-box';
import { CopyAsMenu } from './copy-as-menu';
import { InterfacePicker } from './interface-picker';
import { SendButton } from './send-button';
import styles from './toolbar.module.css';

const OPERATION_OPTIONS = OPERATIONS.map((value) => ({ value, label: value, hint: OPERATION_HELP[value].hint }));

export function RequestToolbar({ data, overview }: { data: RequestData; overview?: Overview }): ReactNode {
  const composer = useComposer();
  const { draft, update } = composer;
  return (
    <div className={styles.toolbar}>
      <Select
        label="Operation"
        className={styles.operation}
        value={draft.operation}
        options={OPERATION_OPTIONS}
        onChange={(operation) => update(withOperation(draft, operation, overview?.task?.id))}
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
