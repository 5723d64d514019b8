import { useState, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { openRequest } from '../composer/open-request';
import { host } from '../host/host';
import { Button, Dialog, Field, FormDialog, showDialog, TextArea, toast, UntrustedText } from '../ui';
import { engine, reveal, scoped, type Place } from './collection-store';
import styles from './collections.module.css';

function report(done: string, leftOut: string[]): void {
  if (leftOut.length === 0) return toast(`${done}.`, { tone: 'success' });
  void showDialog((close) => (
    <Dialog title={done} width={560} onClose={close} footer={<Button onClick={() => close()}>Done</Button>}>
      <div className="stack">
        <p>Not everything could be carried over:</p>
        <ul tabIndex={0} aria-label="Left out" className={styles.leftOut}>
          {leftOut.map((line, index) => (
            <li key={index}>
              <UntrustedText text={line} />
            </li>
          ))}
        </ul>
      </div>
    </Dialog>
  ));
}

export async function exportCollection(place: Place & { name: string }, format: 'lens' | 'postman'): Promise<void> {
  const { text, leftOut } = await engine.export({ ...scoped(place), format });
  const name = `${place.name}${format === 'lens' ? '.a2acollection' : '.postman_collection.json'}`;
  if (await host.saveFile({ name, content: text })) report('Exported, without the values of secrets', leftOut);
}

export async function importFile(file: string): Promise<void> {
  const { root, requests, leftOut } = await engine.import({ file });
  reveal({ root, path: '' });
  report(`Imported ${formatCount(requests, 'request')}`, leftOut);
}

export async function pickAndImport(): Promise<void> {
  const [file] = await host.pickFiles({ accept: '.a2acollection,.json' });
  if (file) await importFile(await host.pathOf(file));
}

export async function openCurl(command: string): Promise<void> {
  const { call, leftOut } = await engine.readCurl({ command });
  openRequest(call);
  if (leftOut.length > 0) toast(`Left out: ${leftOut.join(', ')}. Certificates and proxies are set under Auth.`);
}

function CurlDialog({ onClose }: { onClose(): void }): ReactNode {
  const [command, setCommand] = useState('');
  return (
    <FormDialog
      title="Paste a curl command"
      action="Make request"
      width={620}
      onSubmit={() => openCurl(command)}
      onClose={onClose}
    >
      <Field label="Command" hint="JSON-RPC or HTTP+JSON, in 1.0 or 0.3. Nothing is sent yet.">
        <TextArea
          mono
          required
          placeholder="curl …"
          value={command}
          onChange={({ target }) => setCommand(target.value)}
        />
      </Field>
    </FormDialog>
  );
}

export function pasteCurl(): Promise<void> {
  return showDialog((close) => <CurlDialog onClose={close} />);
}
