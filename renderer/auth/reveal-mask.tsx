import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { host } from '../host/host';
import { attempt, Dialog, IconButton, showDialog } from '../ui';
import { JwtClaims, SecretValue } from './token-details';

async function reveal(address: string, masks: string[]): Promise<void> {
  const lengths = [...new Set(masks.map((mask) => mask.length))];
  const found = (await Promise.all(lengths.map((length) => host.engine.auth.unmask({ address, length })))).flat();
  await showDialog((close) => (
    <Dialog title="Masked value" width={560} onClose={close}>
      <div className="stack">
        <p className="muted">
          The recording holds only the mask.{' '}
          {found.length === 0 && 'No secret that Lens still holds for this agent fits it.'}
          {found.length === 1 && 'One secret held for this agent fits it.'}
          {found.length > 1 && 'These secrets held for this agent fit it, the newest first.'}
        </p>
        {found.map(({ value, jwt }) => (
          <div key={value} className="stack">
            <SecretValue value={value} />
            {jwt && <JwtClaims jwt={jwt} open={found.length === 1} />}
          </div>
        ))}
      </div>
    </Dialog>
  ));
}

/** Stands beside a recorded header or URL, and shows nothing unless that holds a mask. */
export function RevealMask({ address, text }: { address: string; text: string }): ReactNode {
  const masks = text.match(/\*{3,}/g);
  return masks && <IconButton icon={Eye} label="Reveal" onClick={() => attempt(() => reveal(address, masks))} />;
}
