import { BellOff } from 'lucide-react';
import type { Feature } from '../app/feature';
import { CallDiagnosis, ConnectDiagnosis } from './diagnosis-panels';
import { showMutedRules } from './muted-rules';

export const feature: Feature = {
  problemPanels: [{ id: 'doctor', order: 60, component: CallDiagnosis }],
  connectPanels: [{ id: 'doctor', order: 60, component: ConnectDiagnosis }],
  agentMenu: ({ address }) => [{ label: 'Muted rules…', icon: BellOff, run: () => showMutedRules(address) }],
};
