import { KeyRound, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { decodeDocument, MAX_DOCUMENT_BYTES, tooLarge } from '../../shared/card/parse-document';
import { formatCount } from '../../shared/format';
import { host } from '../host/host';
import { attempt, Dialog, EmptyState, IconButton, Pending, showDialog, toast, usePull, WorkButton } from '../ui';
import { Said, Some } from './parts';
import styles from './card.module.css';

export function showTrustedKeys(address: string | undefined): Promise<void> {
  return showDialog((close) => <TrustedKeys address={address} onClose={() => close()} />);
}

/** Asks for key files. Without `agent` their keys are trusted for every agent. */
export async function trustKeyFiles(agent: string | undefined): Promise<void> {
  for (const file of await host.pickFiles({ accept: '.json,.jwks,.jwk,.pem,.pub,.crt', multiple: true })) {
    if (file.size > MAX_DOCUMENT_BYTES) throw tooLarge(file.name);
    const text = decodeDocument(new Uint8Array(await file.arrayBuffer()), file.name);
    toast(`Trusted ${formatCount(await host.engine.agents.trustKeys({ text, agent }), 'key')} from ${file.name}`);
  }
}

function TrustedKeys({ address, onClose }: { address?: string; onClose(): void }): ReactNode {
  const { agents } = host.engine;
  const { data, error } = usePull('keys', () => agents.trustedKeys(), { on: { agentsChanged: true } });
  const footer = (
    <>
      <WorkButton size="normal" run={() => trustKeyFiles(undefined)}>
        Add for all agents…
      </WorkButton>
      {address && (
        <WorkButton size="normal" variant="primary" run={() => trustKeyFiles(address)}>
          Add for this agent…
        </WorkButton>
      )}
    </>
  );
  return (
    <Dialog title="Trusted signing keys" width={560} footer={footer} onClose={onClose}>
      {!data && <Pending error={error} />}
      {data?.length === 0 && (
        <EmptyState icon={KeyRound} title="No trusted keys yet">
          Add a JWKS, a JWK or a PEM public key that you got from the agent’s provider.
        </EmptyState>
      )}
      {data && data.length > 0 && (
        <div className={styles.box}>
          <Some of={data}>
            {({ key, thumbprint, agent }) => (
              <div key={thumbprint + agent} className={styles.item}>
                <div className="row">
                  <strong className="truncate">
                    <Said text={key.kid ?? 'Key without an id'} most={100} />
                  </strong>
                  <span className="muted grow truncate">
                    {key.crv ?? key.kty}, for {agent ?? 'all agents'}
                  </span>
                  <IconButton
                    icon={Trash2}
                    label={`Stop trusting ${key.kid ?? 'this key'}`}
                    onClick={() =>
                      attempt(async () => {
                        await agents.distrustKey({ thumbprint, agent });
                        toast('The key is no longer trusted', {
                          undo: () => agents.trustKeys({ text: JSON.stringify(key), agent }),
                        });
                      })
                    }
                  />
                </div>
                <code className="muted">{thumbprint}</code>
              </div>
            )}
          </Some>
        </div>
      )}
    </Dialog>
  );
}
