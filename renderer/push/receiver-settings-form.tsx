import { useState, type FormEvent, type ReactNode } from 'react';
import type { ReceiverSettings } from '../../shared/api/push';
import { messageOf } from '../../shared/user-error';
import { host } from '../host/host';
import { Button, confirm, Field, Notice, Switch, TextInput } from '../ui';
import styles from './push.module.css';

export function ReceiverSettingsForm({ settings }: { settings: ReceiverSettings }): ReactNode {
  const [portText, setPortText] = useState(settings.port ? String(settings.port) : '');
  const [publicUrl, setPublicUrl] = useState(settings.publicUrl);
  const [refusal, setRefusal] = useState<string>();
  const port = Number(portText);
  const portIsValid = /^\s*\d*\s*$/.test(portText) && port <= 65535;
  const changed = port !== settings.port || publicUrl.trim() !== settings.publicUrl;

  async function configure(change: Partial<ReceiverSettings>): Promise<void> {
    setRefusal(undefined);
    await host.engine.push
      .configure({ ...settings, ...change })
      .catch((error: unknown) => setRefusal(messageOf(error)));
  }
  function apply(event: FormEvent): void {
    event.preventDefault();
    if (portIsValid) void configure({ port, publicUrl: publicUrl.trim() });
  }
  async function expose(exposed: boolean): Promise<void> {
    const question = {
      title: 'Open the receiver to the network?',
      message:
        'Any machine that can reach this one can then post to its port. A delivery without the right secret is still refused.',
      action: 'Listen on all interfaces',
    };
    if (!exposed || (await confirm(question))) await configure({ exposed });
  }

  return (
    <form aria-label="Address" className={styles.section} onSubmit={apply}>
      <h3 className="caption">Address</h3>
      <div className={styles.address}>
        <Field label="Port" error={portIsValid ? undefined : 'Up to 65535'}>
          <TextInput
            mono
            placeholder="any free"
            value={portText}
            onChange={({ target }) => setPortText(target.value)}
          />
        </Field>
        <Field label="Public URL" hint="What agents are told to call, for a tunnel or a container.">
          <TextInput
            mono
            placeholder="this machine"
            value={publicUrl}
            onChange={({ target }) => setPublicUrl(target.value)}
          />
        </Field>
        <Button type="submit" disabled={!changed || !portIsValid}>
          Apply
        </Button>
      </div>
      <Switch
        label="Accept connections from other machines and containers"
        checked={settings.exposed}
        onChange={expose}
      />
      {refusal && <Notice tone="danger">{refusal}</Notice>}
    </form>
  );
}
