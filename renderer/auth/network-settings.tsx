import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SignInStatus } from '../../shared/auth/sign-in';
import { host } from '../host/host';
import { attempt, Button, IconButton, Switch } from '../ui';
import styles from './auth.module.css';
import { Authority, ClientCertificate } from './certificates';
import { openProxyDialog } from './proxy-dialog';

interface Props {
  address: string;
  status: SignInStatus;
  /** False when a scheme above already asks for it. */
  withClientCertificate: boolean;
  open?: boolean;
}

export function NetworkSettings({ address, status, withClientCertificate, open }: Props): ReactNode {
  const { auth } = host.engine;
  return (
    <details className={styles.more} open={open}>
      <summary>Certificates and network</summary>
      <div className={styles.form}>
        <section aria-label="Server certificate" className={styles.scheme}>
          <strong>Server certificate</strong>
          <Authority address={address} status={status} />
          <Switch
            label="Check certificates"
            checked={!status.insecure}
            onChange={(checked) => attempt(() => auth.setInsecure({ address, insecure: !checked }))}
          />
        </section>
        {withClientCertificate && (
          <section aria-label="Client certificate" className={styles.scheme}>
            <strong>Client certificate</strong>
            <ClientCertificate address={address} status={status} />
          </section>
        )}
        {status.allowedOrigins.length > 0 && (
          <section aria-label="Allowed origins" className={styles.scheme}>
            <strong>Origins that may receive credentials</strong>
            {status.allowedOrigins.map((origin) => (
              <div key={origin} className="row">
                <span className="mono grow">{origin}</span>
                <IconButton
                  icon={X}
                  label={`Stop allowing ${origin}`}
                  onClick={() => attempt(() => auth.allowOrigin({ address, origin, allowed: false }))}
                />
              </div>
            ))}
          </section>
        )}
        <div className={styles.line}>
          <Button onClick={() => attempt(openProxyDialog)}>Proxy…</Button>
        </div>
      </div>
    </details>
  );
}
