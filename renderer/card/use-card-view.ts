import type { CardView } from '../../shared/card/card-report';
import { host } from '../host/host';
import { usePull, type Pulled } from '../ui';

export function useCardView(address: string | undefined): Pulled<CardView> {
  return usePull(address, () => host.engine.agents.view({ address: address! }), { on: { agentsChanged: true } });
}
