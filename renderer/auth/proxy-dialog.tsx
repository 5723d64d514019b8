import { useState, type ReactNode } from 'react';
import type { ProxySetting } from '../../shared/auth/sign-in';
import { host } from '../host/host';
import { Field, FormDialog, Select, showDialog } from '../ui';
import { PlainField } from './fields';

const MODES = [
  { value: 'system', label: 'From the environment or the system' },
  { value: 'manual', label: 'This proxy' },
  { value: 'none', label: 'None' },
] as const;

function ProxyDialog({ saved, close }: { saved: ProxySetting; close(): void }): ReactNode {
  const [draft, setDraft] = useState({ url: '', bypass: '', ...saved });
  const { mode, url, bypass } = draft;
  const save = (): Promise<void> => host.engine.auth.setProxy(mode === 'manual' ? { mode, url, bypass } : { mode });
  return (
    <FormDialog title="Proxy" action="Save" onSubmit={save} onClose={close}>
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
    </FormDialog>
  );
}

export async function openProxyDialog(): Promise<void> {
  const saved = await host.engine.auth.proxy();
  await showDialog((close) => <ProxyDialog saved={saved} close={() => close()} />);
}
