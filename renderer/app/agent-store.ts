import { create } from 'zustand';
import type { Agent } from '../../shared/card/agent';
import { host } from '../host/host';
import { persistStore } from '../ui';

interface Agents {
  /** The remembered agents, kept in step with the engine. */
  agents: Agent[];
  /** The address of the agent last connected or looked at. */
  current?: string;
}

export const useAgents = create<Agents>(() => ({ agents: [] }));
void persistStore(useAgents, 'current-agent', ({ current }) => ({ current }));

export async function refreshAgents(): Promise<void> {
  useAgents.setState({ agents: await host.engine.agents.list() });
}

export function useAgent(address: string | undefined): Agent | undefined {
  return useAgents(({ agents }) => agents.find((agent) => agent.address === address));
}

export function currentAgent({ agents, current }: Agents = useAgents.getState()): Agent | undefined {
  return agents.find((agent) => agent.address === current);
}
