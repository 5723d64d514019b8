import type { ReactNode } from 'react';
import { runCommand } from '../../app/commands';
import { Button, Checkbox, Field, Select, type SelectOption } from '../../ui';
import styles from '../composer.module.css';
import { modeOf, sendsMessage, withMode, type Draft, type Mode } from '../draft/draft';
import { paramAt, textOf } from '../draft/params';
import { CODECS, type Codec } from '../fields/codecs';
import { ParamField, ValueField } from '../fields/param-field';
import { FieldGroup, ParamsForm } from '../fields/params-form';
import { endpointOf } from '../toolbar/endpoint-of';
import { useComposer } from '../use-composer';
import { ExtensionOptions } from './extension-options';

const MODES: (SelectOption<Mode> & { help: string })[] = [
  { value: 'stream', label: 'Stream', help: 'Each update arrives as it happens.' },
  { value: 'wait', label: 'Wait', help: 'One reply, once the task ends or needs you.' },
  { value: 'none', label: 'One call only', help: 'Like Wait, but a task that comes back unfinished is not polled.' },
  { value: 'poll', label: 'Poll', help: 'The agent replies at once, and GetTask is called until the task stops.' },
  { value: 'push', label: 'Push', help: 'The agent replies at once, and posts updates to the webhook receiver.' },
  { value: 'stream-push', label: 'Stream and push', help: 'Both at once, on one timeline, to compare them.' },
];

const MESSAGE_OPTIONS = [
  ...['taskId', 'contextId', 'messageId', 'referenceTaskIds', 'metadata'].map((key) => ['message', key]),
  ['configuration', 'acceptedOutputModes'],
  ['configuration', 'historyLength'],
  ['metadata'],
];

/** How many options differ from the defaults, so that none acts unseen. */
export function countOptions(draft: Draft): number {
  const { tenant, extensions = [], timeoutSeconds, disconnectAfter, restMediaType, base64FileBytes } = draft;
  const ofMessage = sendsMessage(draft.operation)
    ? [draft.follow, ...MESSAGE_OPTIONS.map((path) => paramAt(draft, path))]
    : [];
  const all = [tenant, extensions[0], timeoutSeconds, disconnectAfter, restMediaType, base64FileBytes, ...ofMessage];
  return all.filter((value) => value !== undefined).length;
}

function positive(pattern: RegExp, problem: string): Codec {
  const parse = (text: string): number | undefined => (pattern.test(text.trim()) && Number(text)) || undefined;
  return { format: textOf, parse, problem: (text) => (text.trim() && !parse(text) ? problem : undefined) };
}
const SECONDS = positive(/^\d*\.?\d*$/, 'Not used: give a number above 0.');
const EVENTS = positive(/^\d{1,9}$/, 'Not used: give a whole number above 0.');

export function OptionsSection(): ReactNode {
  const isMessage = sendsMessage(useComposer().draft.operation);
  return (
    <ParamsForm>
      {isMessage && <ReplyOptions />}
      {isMessage && <MessageOptions />}
      <ExtensionOptions />
      <CallOptions />
    </ParamsForm>
  );
}

function ReplyOptions(): ReactNode {
  const { draft, agent, update } = useComposer();
  const mode = modeOf(draft);
  const lacksStreaming = mode.includes('stream') && agent?.streaming === false;
  const lacksPush = mode.includes('push') && agent?.pushNotifications === false;
  const caveat = lacksStreaming || lacksPush ? ' The card does not offer this, so expect a refusal.' : '';
  return (
    <FieldGroup title="Reply">
      <Field label="Mode" hint={MODES.find(({ value }) => value === mode)!.help + caveat}>
        <Select value={mode} options={MODES} onChange={(chosen) => update(withMode(draft, chosen))} />
      </Field>
      {draft.follow === 'push' && (
        <Field
          label="Register the webhook"
          hint={
            <Button variant="link" onClick={() => runCommand('push.receiver')}>
              Receiver settings
            </Button>
          }
        >
          <Select
            value={draft.pushVia ?? 'inline'}
            options={[
              { value: 'inline', label: 'With the message' },
              { value: 'create', label: 'By a call of its own', hint: 'once the task has an id' },
            ]}
            onChange={(pushVia) => update({ pushVia })}
          />
        </Field>
      )}
      <div className={styles.columns}>
        <ParamField
          path={['configuration', 'acceptedOutputModes']}
          label="Accepted media types"
          placeholder="text/plain, …"
          codec={CODECS.list}
        />
        <ParamField
          path={['configuration', 'historyLength']}
          label="History length"
          placeholder="default"
          codec={CODECS.number}
        />
      </div>
    </FieldGroup>
  );
}

function MessageOptions(): ReactNode {
  return (
    <>
      <FieldGroup title="Ids">
        <div className={styles.columns}>
          <ParamField path={['message', 'taskId']} label="Task id" placeholder="automatic" />
          <ParamField path={['message', 'contextId']} label="Context id" placeholder="automatic" />
        </div>
        <div className={styles.columns}>
          <ParamField path={['message', 'messageId']} label="Message id" placeholder="new each time" />
          <ParamField
            path={['message', 'referenceTaskIds']}
            label="Related task ids"
            placeholder="id, id, …"
            codec={CODECS.list}
          />
        </div>
      </FieldGroup>
      <FieldGroup title="Metadata">
        <ParamField
          path={['message', 'metadata']}
          label="On the message"
          placeholder='{ "key": "value" }'
          codec={CODECS.json}
        />
        <ParamField path={['metadata']} label="On the request" placeholder='{ "key": "value" }' codec={CODECS.json} />
      </FieldGroup>
    </>
  );
}

function CallOptions(): ReactNode {
  const composer = useComposer();
  const { draft, update } = composer;
  const { binding, version, tenant } = endpointOf({ ...composer, draft: { ...draft, tenant: undefined } }) ?? {};
  return (
    <FieldGroup title="Call">
      <ValueField
        label="Tenant"
        placeholder={draft.tenant === '' ? 'left out' : (tenant ?? 'none')}
        value={draft.tenant}
        onChange={(value) => update({ tenant: value as string | undefined })}
      />
      {(tenant || draft.tenant === '') && (
        <Checkbox
          label="Leave out the card’s tenant"
          checked={draft.tenant === ''}
          onChange={(on) => update({ tenant: on ? '' : undefined })}
        />
      )}
      <div className={styles.columns}>
        <ValueField
          label="Timeout in seconds"
          placeholder="none"
          codec={SECONDS}
          value={draft.timeoutSeconds}
          onChange={(value) => update({ timeoutSeconds: value as number | undefined })}
        />
        <ValueField
          label="Hang up after event"
          placeholder="never"
          codec={EVENTS}
          value={draft.disconnectAfter}
          onChange={(value) => update({ disconnectAfter: value as number | undefined })}
        />
      </div>
      {((binding === 'rest' && version === '1.0') || draft.restMediaType) && (
        <Field
          label="HTTP+JSON media type"
          hint="The specification prefers the second, and more servers take the first."
        >
          <Select
            value={draft.restMediaType ?? ''}
            options={[
              { value: '', label: 'application/json' },
              { value: 'application/a2a+json', label: 'application/a2a+json' },
            ]}
            onChange={(type) => update({ restMediaType: type || undefined })}
          />
        </Field>
      )}
      {((binding !== 'jsonrpc' && version === '0.3') || draft.base64FileBytes) && (
        <Checkbox
          label="Encode file bytes twice, as Python 0.3 agents expect"
          checked={draft.base64FileBytes ?? false}
          onChange={(on) => update({ base64FileBytes: on || undefined })}
        />
      )}
    </FieldGroup>
  );
}
