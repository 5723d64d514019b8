import { create } from 'zustand';
import { UserError } from '../../shared/user-error';
import { openCardTab, openCatalogueTab } from '../card/open-card';
import type { Draft } from '../composer/draft/draft';
import { openRequest } from '../composer/open-request';
import { host } from '../host/host';
import { attempt } from '../ui';
import { refreshAgents, useAgents } from './agent-store';

interface Connection {
  /** What stands in the address box. */
  text: string;
  /** The address that is being looked up. */
  pending?: string;
  failure?: { address: string; error: unknown };
}

export const useConnection = create<Connection>(() => ({ text: '' }));

/** Reads an agent's card, puts it in a tab, and leaves the user in the composer. A later call overtakes it. */
export async function connect(address: string, draft?: Partial<Draft>): Promise<void> {
  useConnection.setState({ text: address, pending: address, failure: undefined });
  const wanted = (): boolean => useConnection.getState().pending === address;
  try {
    const agent = await host.engine.agents.connect({ address });
    await refreshAgents();
    if (!wanted()) return;
    useConnection.setState({ text: agent.address, pending: undefined });
    useAgents.setState({ current: agent.address });
    openCardTab(agent.address, { background: true });
    openRequest({ ...draft, agent: agent.address }, { reuse: !draft });
  } catch (error) {
    if (!wanted()) return;
    const catalogue = error instanceof UserError && error.code === 'catalogue';
    useConnection.setState({ pending: undefined, failure: catalogue ? undefined : { address, error } });
    if (catalogue) openCatalogueTab(address);
  }
}

export function connectToDemo(): Promise<void> {
  return attempt(async () => connect((await host.engine.demo.start()).url));
}
