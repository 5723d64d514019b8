import { agentWithoutCard } from '../../../shared/card/agent';
import { chooseEndpoint } from '../../../shared/card/choose-endpoint';
import type { Endpoint } from '../../../shared/protocol/wire';
import type { Composer } from '../composer-extensions';

/** Where the draft would go. Undefined while its address is half typed; Send then says what is wrong. */
export function endpointOf({ agent, draft }: Pick<Composer, 'agent' | 'draft'>): Endpoint | undefined {
  try {
    return chooseEndpoint(
      agent ?? agentWithoutCard(draft.agent),
      agent ? draft : { ...draft, url: draft.url ?? draft.agent },
    );
  } catch {
    return undefined;
  }
}
