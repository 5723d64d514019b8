import { z } from 'zod';
import type { ReplayStatus, Sequence, TapStatus } from '../relay/views';
import { method } from './method';

/** By default, any free port. */
const port = z.number().int().min(0).max(65535).optional();
const pace = z.enum(['original', 'instant']);
const id = z.object({ id: z.string() });

export const relayApi = {
  /** An agent has one tap, so this returns the one that is running unless other settings are asked for. */
  startTap: method(z.object({ agent: z.string(), port, withCertificate: z.boolean().optional() })).returns<TapStatus>(),
  /** Whether the user has saved a client certificate that the agent's tap could show. */
  hasCertificate: method(z.object({ agent: z.string() })).returns<boolean>(),
  /** Replays the recording's whole conversation. A recording has one replay likewise. */
  startReplay: method(z.object({ recordingId: z.string(), port, pace: pace.optional() })).returns<ReplayStatus>(),
  setPace: method(id.extend({ pace })).returns(),
  stop: method(id).returns(),
  list: method(z.void()).returns<{ taps: TapStatus[]; replays: ReplayStatus[] }>(),
  /** The latest tapped calls since a time in epoch milliseconds, from every tap that shares the data folder. */
  sequence: method(z.object({ since: z.number() })).returns<Sequence>(),
};

export interface RelayEvents {
  /** A tap or replay started or stopped, or has more to list. */
  relayChanged: undefined;
}
