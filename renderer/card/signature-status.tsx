import { ShieldAlert, ShieldCheck, ShieldQuestion, ShieldX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { overallVerdict, type SignatureVerdict } from '../../shared/card/signature/signature-check';
import { currentAgent, useAgents } from '../app/agent-store';
import { StatusButton } from '../app/status-bar';
import type { Tone } from '../ui';
import { openCardTab } from './open-card';
import { useCardView } from './use-card-view';

export const VERDICT_LOOKS: Record<SignatureVerdict, { tone: Tone; icon: LucideIcon; short: string }> = {
  trusted: { tone: 'success', icon: ShieldCheck, short: 'verified' },
  intact: { tone: 'accent', icon: ShieldCheck, short: 'intact, own key' },
  'non-standard': { tone: 'warning', icon: ShieldAlert, short: 'non-standard' },
  tampered: { tone: 'danger', icon: ShieldX, short: 'does not match' },
  refused: { tone: 'danger', icon: ShieldX, short: 'refused' },
  malformed: { tone: 'danger', icon: ShieldX, short: 'malformed' },
  'key-unavailable': { tone: 'neutral', icon: ShieldQuestion, short: 'not checked' },
};

export function SignatureStatus(): ReactNode {
  const agent = useAgents(currentAgent);
  const address = agent?.card.includes('"signatures"') ? agent.address : undefined;
  const { data } = useCardView(address);
  const verdict = data && overallVerdict(data.signatures);
  if (!address || !verdict) return null;
  const { tone, icon: Icon, short } = VERDICT_LOOKS[verdict];
  return (
    <StatusButton onClick={() => openCardTab(address, { section: 'signatures' })}>
      <span data-tone={tone}>
        <Icon aria-hidden /> Card signature {short}
      </span>
    </StatusButton>
  );
}
