import { useState, type FormEvent, type ReactNode } from 'react';
import type { ProxySetting } from '../../shared/auth/sign-in';
import { host } from '../host/host';
import { Button, Dialog, Field, Select, showDialog } from '../ui';
import styles from './auth.module.css';
import { PlainField } from './fields';
import { useAction } from './use-action';

const MODES = [
  { value: 'system', label: 'From the environment or the system' },
  { value: 'manual', label: 'This proxy' },
  { value: 'none', label: 'None' },
] as const;

function ProxyDialog({ saved, close }: { saved: ProxySetting; close(): void }): ReactNode {
  const [draft, setDraft] = useState({ url: '', bypass: '', ...saved });
  const action = useAction();
  const { mode, url, bypass } = draft;
  function save(event: FormEvent): void {
    event.preventDefault();
    action.run(() => host.engine.auth.setProxy(mode === 'manual' ? { mode, url, bypass } : { mode }).then(close));
  }
  return (
    <Dialog
      title="Proxy"
      onClose={close}
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button variant="primary" type="submit" form="proxy-form">
            Save
          </Button>
        </>
      }
    >
      <form id="proxy-form" className={styles.form} onSubmit={save}>
        <Field
          label="For every agent and binding"
          hint={mode === 'system' && 'HTTPS_PROXY, HTTP_PROXY and NO_PROXY come first.'}
        >
          <Select value={mode} options={MODES} onChange={(chosen) => setDraft({ ...draft, mode: chosen })} />
        </Field>
        {mode === 'manual' && (
          <>
            <PlainField
              label="Proxy URL"
              placeholder="http://user:password@proxy.example:3128"
              value={url}
              onChange={(text) => setDraft({ ...draft, url: text })}
            />
            <PlainField
              label="Except for"
              placeholder=".internal, 10.0.0.0/8"
              value={bypass}
              onChange={(text) => setDraft({ ...draft, bypass: text })}
            />
          </>
        )}
        {action.failure}
      </form>
    </Dialog>
  );
}

export async function openProxyDialog(): Promise<void> {
  const saved = await host.engine.auth.proxy();
  await showDialog((close) => <ProxyDialog saved={saved} close={() => close()} />);
}
