import { FileKey, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CertificateSummary, SignInStatus } from '../../shared/auth/sign-in';
import { UserError } from '../../shared/user-error';
import { host } from '../host/host';
import { Button, IconButton, KeyValue, UntrustedText, useAction } from '../ui';
import styles from './auth.module.css';
import { SecretField } from './fields';
import { fromNow } from './token-details';

interface Props {
  address: string;
  status: SignInStatus;
}

const LARGEST_FILE = 2 * 2 ** 20;

async function contentOf(file: File): Promise<{ name: string; content: string }> {
  if (file.size > LARGEST_FILE) throw new UserError(`${file.name} is too large to be a certificate or a key.`);
  return { name: file.name, content: (await file.bytes()).toBase64() };
}

function Certificate({
  summary,
  more,
  removal,
  onRemove,
}: {
  summary: CertificateSummary;
  more?: number;
  removal: string;
  onRemove(): void;
}): ReactNode {
  return (
    <div className="row">
      <div className="grow">
        <KeyValue
          rows={[
            ['Subject', <UntrustedText key="subject" text={summary.subject + (more ? ` and ${more} more` : '')} />],
            ['Issuer', summary.issuer === summary.subject ? undefined : <UntrustedText text={summary.issuer} />],
            ['Expiry', fromNow(summary.expiresAt)],
          ]}
        />
      </div>
      <IconButton icon={X} label={removal} onClick={onRemove} />
    </div>
  );
}

export function ClientCertificate({ address, status: { clientCertificate } }: Props): ReactNode {
  const [files, setFiles] = useState<File[]>([]);
  const [passphrase, setPassphrase] = useState('');
  const action = useAction();
  const use = (chosen: File[]): void =>
    action.run(async () => {
      await host.engine.auth.setClientCertificate({
        address,
        files: await Promise.all(chosen.map(contentOf)),
        passphrase,
      });
      setFiles([]);
      setPassphrase('');
    });
  const pick = (): void =>
    action.run(async () => {
      const picked = await host.pickFiles({ multiple: true });
      setFiles([...files.filter(({ name }) => !picked.some((file) => file.name === name)), ...picked]);
    });

  if (clientCertificate?.held)
    return <Certificate summary={clientCertificate} removal="Remove the client certificate" onRemove={() => use([])} />;
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        use(files);
      }}
    >
      <div className={styles.line}>
        <Button icon={FileKey} onClick={pick}>
          Choose files…
        </Button>
        {files.length === 0 && <span className="muted">A PKCS#12 file, or a certificate and its key in PEM</span>}
        {files.map((file) => (
          <span key={file.name} className="row mono">
            {file.name}
            <IconButton
              icon={X}
              label={`Leave out ${file.name}`}
              onClick={() => setFiles(files.filter((other) => other !== file))}
            />
          </span>
        ))}
      </div>
      {files.length > 0 && (
        <SecretField label="Passphrase" placeholder="If it has one" value={passphrase} onChange={setPassphrase} />
      )}
      {action.failure}
      {files.length > 0 && (
        <div className={styles.line}>
          <Button type="submit">Use certificate</Button>
        </div>
      )}
    </form>
  );
}

export function Authority({ address, status: { authorities } }: Props): ReactNode {
  const action = useAction();
  const { setAuthority } = host.engine.auth;
  const pick = async (): Promise<void> => {
    const [file] = await host.pickFiles();
    if (file) await setAuthority({ address, file: await contentOf(file) });
  };
  return (
    <>
      {authorities[0] ? (
        <Certificate
          summary={authorities[0]}
          more={authorities.length - 1}
          removal="Remove the CA"
          onRemove={() => action.run(() => setAuthority({ address }))}
        />
      ) : (
        <div className={styles.line}>
          <Button icon={FileKey} onClick={() => action.run(pick)}>
            Trust a CA…
          </Button>
          <span className="muted">Besides the system’s, for this agent only</span>
        </div>
      )}
      {action.failure}
    </>
  );
}
