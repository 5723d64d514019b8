import type { Endpoint } from '../protocol/wire';

/** An agent as calls and lists need it. */
export interface Agent {
  /** The user's input in normal form. It identifies the agent. */
  address: string;
  name: string;
  /** Best first, with a saved override applied. */
  endpoints: Endpoint[];
  streaming: boolean;
  pushNotifications: boolean;
  extensions: { uri: string; required: boolean; description?: string }[];
  /** From the skills. */
  examples: string[];
  /** The card's JSON text, as received. */
  card: string;
}
