import type { ReactNode } from 'react';
import type { ReceiverAnswer } from '../../shared/api/push';
import { host } from '../host/host';
import { attempt, Badge, Dialog, Field, Notice, Pending, Select, type SelectOption } from '../ui';
import styles from './push.module.css';
import { ReceiverSettingsForm } from './receiver-settings-form';
import { Registrations } from './registrations';
import { describeReceiver, useReceiver } from './use-receiver';

const ANSWERS: SelectOption<ReceiverAnswer>[] = [
  { value: 'accept', label: '200 OK' },
  { value: 'fail', label: '500 Internal Server Error', hint: 'Does the agent retry?' },
  { value: 'stall', label: 'No answer', hint: 'Does the agent time out?' },
];

export function ReceiverPanel({ onClose }: { onClose(): void }): ReactNode {
  const { data: status, error } = useReceiver();
  const summary = status && describeReceiver(status);
  return (
    <Dialog title="Webhook receiver" width={600} onClose={onClose}>
      {status && summary ? (
        <div className={styles.panel}>
          <p className="muted">
            <Badge tone={summary.tone}>{summary.text}</Badge>{' '}
            {status.address
              ? 'Each notification joins the timeline of its task.'
              : 'It starts with the first message sent in Push mode.'}
          </p>
          {status.problem && <Notice tone="danger">{status.problem}</Notice>}
          <Field label="Answer each notification with" hint="Every delivery is recorded, whatever the answer.">
            <Select
              value={status.answer}
              options={ANSWERS}
              onChange={(answer) => attempt(() => host.engine.push.answerWith({ answer }))}
            />
          </Field>
          <ReceiverSettingsForm
            key={`${status.settings.port} ${status.settings.publicUrl}`}
            settings={status.settings}
          />
          <Registrations registrations={status.registrations} onLeave={onClose} />
        </div>
      ) : (
        <Pending error={error} />
      )}
    </Dialog>
  );
}
