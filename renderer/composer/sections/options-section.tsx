import type { ReactNode } from 'react';
import { sendsMessage } from '../../../shared/protocol/wire';
import { runCommand } from '../../app/commands';
import { Button, Checkbox, Field, Select, type SelectOption } from '../../ui';
import styles from '../composer.module.css';
import { modeOf, withMode, type Draft, type Mode } from '../draft/draft';
import { paramAt, textOf } from '../draft/params';
import type { Codec } from '../fields/codecs';
import { ValueField } from '../fields/param-field';
import { FieldGroup, ParamsForm } from '../fields/params-form';
import { endpointOf } from '../toolbar/endpoint-of';
import { useComposer } from '../use-composer';
import { ExtensionOptions } from './extension-options';
import { MESSAGE_OPTIONS, MessageOptions } from './message-options';

const MODES: (SelectOption<Mode> & { help: string })[] = [
  { value: 'stream', label: 'Stream', help: 'Each update arrives as it happens.' },
  { value: 'wait', label: 'Wait', help: 'One reply, once the task ends or needs you.' },
  { value: 'none', label: 'One call only', help: 'Like Wait, but a task that comes back unfinished is not polled.' },
  { value: 'poll', label: 'Poll', help: 'The agent replies at once, and GetTask is called until the task stops.' },
  { value: 'push', label: 'Push', help: 'The agent replies at once, and posts updates to the webhook receiver.' },
  { value: 'stream-push', label: 'Stream and push', help: 'Both at once, on one timeline, to compare them.' },
];

/** How many options differ from the defaults, so that none acts unseen. */
export function countOptions(draft: Draft): number {
  const { tenant, extensions = [], timeoutSeconds, disconnectAfter, restMediaType, base64FileBytes } = draft;
  const ofMessage = sendsMessage(draft.operation)
    ? [
        draft.follow,
        ...Object.values(MESSAGE_OPTIONS)
          .flat()
          .map(({ path }) => paramAt(draft, path)),
      ]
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
      {isMessage && (
        <>
          <ReplyOptions />
          <FieldGroup title="Ids">
            <MessageOptions group="ids" />
          </FieldGroup>
          <FieldGroup title="Metadata">
            <MessageOptions group="metadata" />
          </FieldGroup>
        </>
      )}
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
      <MessageOptions group="reply" />
    </FieldGroup>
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
          label="Encode file bytes twice, as Python and Go agents on 0.3 expect"
          checked={draft.base64FileBytes ?? false}
          onChange={(on) => update({ base64FileBytes: on || undefined })}
        />
      )}
    </FieldGroup>
  );
}
