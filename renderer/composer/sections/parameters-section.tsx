import type { ReactNode } from 'react';
import type { Operation } from '../../../shared/protocol/wire';
import { Switch } from '../../ui';
import styles from '../composer.module.css';
import { usesReceiver } from '../draft/call-request';
import { CODECS } from '../fields/codecs';
import { ParamField } from '../fields/param-field';
import { FieldGroup, ParamsForm } from '../fields/params-form';
import { OPERATION_HELP } from '../operation-help';
import { useComposer } from '../use-composer';
import { TaskFilters } from './task-filters';

const task = <ParamField path={['id']} label="Task id" />;
const owner = <ParamField path={['taskId']} label="Task id" />;
const pageToken = <ParamField path={['pageToken']} label="Page token" hint="The nextPageToken of the page before." />;
const oneConfig = (
  <>
    {owner}
    <ParamField path={['id']} label="Config id" />
  </>
);

const FORMS: Partial<Record<Operation, ReactNode>> = {
  GetTask: (
    <>
      {task}
      <ParamField
        path={['historyLength']}
        label="History length"
        hint="How many of the latest messages to return. Empty leaves it to the agent."
        codec={CODECS.number}
      />
    </>
  ),
  ListTasks: (
    <>
      <TaskFilters />
      {pageToken}
    </>
  ),
  CancelTask: (
    <>
      {task}
      <ParamField path={['metadata']} label="Metadata" placeholder='{ "reason": "…" }' codec={CODECS.json} />
    </>
  ),
  SubscribeToTask: task,
  CreateTaskPushNotificationConfig: (
    <>
      {owner}
      <WebhookFields />
    </>
  ),
  GetTaskPushNotificationConfig: oneConfig,
  ListTaskPushNotificationConfigs: (
    <>
      {owner}
      <ParamField path={['pageSize']} label="Page size" codec={CODECS.number} />
      {pageToken}
    </>
  ),
  DeleteTaskPushNotificationConfig: oneConfig,
};

export function ParametersSection(): ReactNode {
  const { operation } = useComposer().draft;
  return (
    <ParamsForm key={operation}>
      <p className="muted">{OPERATION_HELP[operation].sentence}</p>
      {FORMS[operation]}
    </ParamsForm>
  );
}

function WebhookFields(): ReactNode {
  const { draft, update } = useComposer();
  const ours = usesReceiver(draft);
  return (
    <>
      <Switch
        label="Receive the notifications here"
        checked={ours}
        onChange={(on) => update({ follow: on ? 'push' : undefined })}
      />
      {ours ? (
        <p className={styles.note}>The webhook receiver supplies a URL and a secret of its own.</p>
      ) : (
        <>
          {' '}
          <ParamField path={['url']} label="Webhook URL" placeholder="https://…" />
          <ParamField path={['id']} label="Config id" placeholder="chosen by the agent" />
          <FieldGroup title="How the agent proves itself">
            <ParamField path={['token']} label="Token" hint="Sent back with each notification." />
            <div className={styles.columns}>
              <ParamField path={['authentication', 'scheme']} label="Scheme" placeholder="Bearer" />
              <ParamField path={['authentication', 'credentials']} label="Credentials" />
            </div>
          </FieldGroup>
        </>
      )}
    </>
  );
}
