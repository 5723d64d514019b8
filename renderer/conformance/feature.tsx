import { ClipboardCheck, Grid3x3 } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { currentAgent, useAgents } from '../app/agent-store';
import { tabKind, type Feature } from '../app/feature';
import { extendCardPage, type CardSlotProps } from '../card/card-extensions';
import { host } from '../host/host';
import { attempt, Button } from '../ui';
import { CHECK_TAB, openCheck, type CheckTabData } from './open-check';

function CheckButton({ agent }: CardSlotProps): ReactNode {
  return (
    <Button size="small" icon={ClipboardCheck} onClick={() => openCheck(agent.address)}>
      Check
    </Button>
  );
}

extendCardPage({ actions: [{ id: 'conformance', component: CheckButton }] });

export const feature: Feature = {
  tabKinds: [
    tabKind<CheckTabData>({
      kind: CHECK_TAB,
      icon: ClipboardCheck,
      component: lazy(() => import('./check-tab')),
      title: ({ key }) => `${useAgents.getState().agents.find(({ address }) => address === key)?.name ?? key} · Check`,
      agent: ({ data }) => data.address,
      // Without its tab, nothing would show that the check is still creating tasks.
      onClose: ({ data }) => attempt(() => host.engine.conformance.stop({ agent: data.address, scope: data.scope })),
    }),
  ],
  commands: [
    {
      id: 'conformance.check',
      title: 'Check conformance…',
      icon: ClipboardCheck,
      menu: 'Request',
      enabled: () => currentAgent() !== undefined,
      run: () => openCheck(currentAgent()!.address),
    },
    {
      id: 'conformance.grid',
      title: 'See which versions and bindings are served',
      icon: Grid3x3,
      menu: 'Request',
      enabled: () => currentAgent() !== undefined,
      run: () => openCheck(currentAgent()!.address, 'grid'),
    },
  ],
  agentMenu: ({ address }) => [{ label: 'Check conformance…', icon: ClipboardCheck, run: () => openCheck(address) }],
};
