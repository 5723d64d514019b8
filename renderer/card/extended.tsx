import { LockKeyhole, RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ExtendedCard } from '../../shared/card/card-report';
import { messageOf } from '../../shared/user-error';
import { withConsent } from '../auth/consent';
import { openSignIn } from '../auth/open-sign-in';
import { host } from '../host/host';
import { openRecordingTab } from '../recording/open-recording';
import { Button, EmptyState, Notice, WorkButton } from '../ui';
import { ChangeList } from './changes';
import { Findings } from './findings';
import { Section } from './parts';
import { Signatures } from './signatures';

interface ExtendedProps {
  address: string;
  extended?: ExtendedCard;
  diff?: [string, string];
}

export function Extended({ address, extended, diff }: ExtendedProps): ReactNode {
  const [error, setError] = useState<string>();
  const load = (): Promise<void> =>
    withConsent(() => host.engine.agents.fetchExtended({ address })).then(
      () => setError(undefined),
      (failure) => setError(messageOf(failure)),
    );
  const problem = error && <Notice tone="danger">{error}</Notice>;
  if (!extended || !diff) {
    return (
      <>
        <EmptyState
          icon={LockKeyhole}
          title="Signed-in clients get a fuller card"
          actions={
            <>
              <WorkButton run={() => openSignIn({ address })}>Sign in…</WorkButton>
              <WorkButton run={load}>Fetch it now</WorkButton>
            </>
          }
        >
          It is fetched as soon as you sign in.
        </EmptyState>
        {problem}
      </>
    );
  }
  const actions = (
    <>
      <Button
        variant="ghost"
        size="small"
        onClick={() => openRecordingTab(extended.recordingId, { title: 'Extended card' })}
      >
        Wire
      </Button>
      <WorkButton variant="ghost" icon={RefreshCw} run={load}>
        Fetch again
      </WorkButton>
    </>
  );
  return (
    <>
      {problem}
      <Section title="Against the public card" aside={actions}>
        <ChangeList diff={diff} />
      </Section>
      <Section title="Its findings">
        <Findings address={address} findings={extended.findings} />
      </Section>
      {extended.signatures.length > 0 && <Signatures address={address} report={extended} />}
    </>
  );
}
