import { IdCard, KeyRound, Library, RefreshCw } from 'lucide-react';
import { lazy } from 'react';
import { currentAgent, useAgents } from '../app/agent-store';
import { tabKind, type Feature } from '../app/feature';
import { host } from '../host/host';
import { openCardTab, type CardTabData } from './open-card';
import { SignatureStatus } from './signature-status';

const nameOf = (address: string): string =>
  useAgents.getState().agents.find((agent) => agent.address === address)?.name ?? 'Agent';

export const feature: Feature = {
  tabKinds: [
    tabKind<CardTabData>({
      kind: 'card',
      icon: IdCard,
      component: lazy(() => import('./card-tab')),
      title: ({ data }) => `${nameOf(data.address)} · Card`,
      agent: ({ data }) => data.address,
      unsaved: ({ data }) => data.draft !== undefined,
    }),
    tabKind<{ address: string }>({
      kind: 'catalogue',
      icon: Library,
      component: lazy(() => import('./catalogue-tab')),
      title: () => 'Catalogue',
    }),
  ],
  commands: [
    {
      id: 'card.open',
      title: 'Show the agent’s card',
      icon: IdCard,
      menu: 'View',
      enabled: () => currentAgent() !== undefined,
      run: () => openCardTab(currentAgent()!.address),
    },
    {
      id: 'card.refresh',
      title: 'Download the card again',
      icon: RefreshCw,
      enabled: () => currentAgent() !== undefined,
      run: () => host.engine.agents.refresh({ address: currentAgent()!.address, force: true }),
    },
    {
      id: 'card.trusted-keys',
      title: 'Trusted signing keys…',
      icon: KeyRound,
      run: async () => (await import('./trusted-keys-dialog')).showTrustedKeys(currentAgent()?.address),
    },
  ],
  statusBarItems: [{ id: 'card-signature', order: 30, component: SignatureStatus }],
};
