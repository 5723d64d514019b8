import { KeyRound, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CardReport } from '../../shared/card/card-report';
import { SIGNATURE_LABELS, type SignatureCheck } from '../../shared/card/signature/signature-check';
import { httpUrl } from '../../shared/hosts';
import { host } from '../host/host';
import { Button, CopyButton, EmptyState, WorkButton } from '../ui';
import { Facts, Said, Section, Some } from './parts';
import { VERDICT_LOOKS } from './signature-status';
import { showTrustedKeys, trustKeyFiles } from './trusted-keys-dialog';
import styles from './card.module.css';

interface SignaturesProps {
  address: string;
  report: CardReport;
  onShow?(pointer: string): void;
}

export function Signatures({ address, report: { signatures, canonical }, onShow }: SignaturesProps): ReactNode {
  const manage = (
    <Button variant="ghost" size="small" icon={KeyRound} onClick={() => showTrustedKeys(address)}>
      Trusted keys
    </Button>
  );
  if (signatures.length === 0) {
    return (
      <EmptyState icon={ShieldOff} title="This card is not signed" actions={manage}>
        Signing is optional. Without it, only the connection vouches for the card.
      </EmptyState>
    );
  }
  return (
    <>
      <Section title={signatures.length === 1 ? 'Signature' : `${signatures.length} signatures`} aside={manage}>
        {signatures.map((check, index) => (
          <Signature key={index} address={address} check={check} onShow={onShow} />
        ))}
      </Section>
      {canonical && (
        <Section title="Canonical bytes" aside={<CopyButton text={canonical} label="Copy the canonical bytes" />}>
          <p className="muted">
            What a signature must cover: the card without its signatures and default values, written by RFC 8785.
          </p>
          <Bytes text={canonical} />
        </Section>
      )}
    </>
  );
}

function Bytes({ text }: { text: string }): ReactNode {
  return (
    <pre className={styles.bytes} tabIndex={0}>
      <Said text={text} most={50_000} />
    </pre>
  );
}

function Signature({ address, check, onShow }: Omit<SignaturesProps, 'report'> & { check: SignatureCheck }): ReactNode {
  const { verdict, detail, kid, alg, jku, key, thumbprint, payload, unsigned = [], keysWithheld } = check;
  const { tone, icon: Icon } = VERDICT_LOOKS[verdict];
  const { agents } = host.engine;
  const code = (text: string | undefined): ReactNode =>
    text && (
      <code>
        <Said text={text} most={300} />
      </code>
    );
  const places = (
    <span className={styles.chips}>
      <Some of={unsigned} step={12}>
        {(pointer) => (
          <button
            key={pointer}
            type="button"
            className={styles.code}
            disabled={!onShow}
            onClick={() => onShow?.(pointer)}
          >
            <Said text={pointer} most={100} />
          </button>
        )}
      </Some>
    </span>
  );
  return (
    <article className={styles.signature} data-tone={tone}>
      <h3>
        <Icon aria-hidden /> <span>{SIGNATURE_LABELS[verdict]}</span>
      </h3>
      <p>
        <Said text={detail} />
      </p>
      <Facts
        of={{
          'Key id': code(kid),
          Algorithm: code(alg),
          'Key set': code(jku),
          Thumbprint: code(thumbprint),
          'Left unsigned': unsigned.length > 0 && places,
        }}
      />
      {payload && (
        <details>
          <summary className="muted">The bytes that were signed</summary>
          <Bytes text={payload} />
        </details>
      )}
      <div className={styles.chips}>
        {verdict === 'intact' && (
          <WorkButton run={() => agents.trustKeys({ text: JSON.stringify(key), agent: address })}>
            Trust this key for this agent
          </WorkButton>
        )}
        {keysWithheld && (
          <WorkButton run={() => agents.fetchKeys({ address, jku: jku! })}>
            Fetch keys from {httpUrl(jku)?.host}
          </WorkButton>
        )}
        {verdict === 'key-unavailable' && (
          <WorkButton run={() => trustKeyFiles(address)}>Choose a key file…</WorkButton>
        )}
      </div>
    </article>
  );
}
