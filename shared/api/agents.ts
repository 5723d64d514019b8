import { z } from 'zod';
import type { Agent } from '../card/agent';
import { method } from './method';

const address = z.object({ address: z.string() });

export const agentsApi = {
  /** Finds the card behind whatever the user typed, and remembers the agent. */
  connect: method(address).returns<Agent>(),
  /** The remembered agents. Makes no request. */
  list: method(z.void()).returns<Agent[]>(),
  remove: method(address).returns(),
};

export interface AgentEvents {
  agentsChanged: undefined;
}
