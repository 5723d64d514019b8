import { create } from 'zustand';
import type { Pace, ReplayStatus, TapStatus } from '../../shared/relay/views';
import { UserError } from '../../shared/user-error';
import { openTab } from '../app/tab-store';
import { host } from '../host/host';
import { persistStore, usePull, type Pulled } from '../ui';

export interface TrafficData {
  /** Epoch milliseconds. Earlier calls were cleared from the diagram. */
  since?: number;
  /** A trace, task or context id. */
  followed?: string;
  /** `recordingId/exchange` */
  selected?: string;
}

export interface ReplayData {
  recordingId: string;
  title: string;
}

/** Each agent's tap comes back on its port, so that a client set up once keeps working. */
const useSettings = create<{ ports: Record<string, number>; pace: Pace }>(() => ({ ports: {}, pace: 'original' }));
void persistStore(useSettings, 'relay');

export function useRelays(): Pulled<{ taps: TapStatus[]; replays: ReplayStatus[] }> {
  return usePull('relays', () => host.engine.relay.list(), { on: { relayChanged: true }, every: 150 });
}

export function openTraffic(): void {
  openTab<TrafficData>({ kind: 'traffic', key: 'traffic', data: {} });
}

export function openReplay({ recordingId, title }: ReplayData): void {
  openTab<ReplayData>({ kind: 'replay', key: recordingId, data: { recordingId, title } });
}

export async function startTap(agent: string, port?: number, withCertificate?: boolean): Promise<void> {
  const { ports } = useSettings.getState();
  const tap = await host.engine.relay
    .startTap({ agent, port: port ?? ports[agent], withCertificate })
    .catch((error: unknown) => {
      if (port !== undefined || !(error instanceof UserError) || error.code !== 'port-in-use') throw error;
      return host.engine.relay.startTap({ agent, withCertificate });
    });
  useSettings.setState({ ports: { ...ports, [tap.agent]: Number(new URL(tap.url).port) } });
  openTraffic();
}

export async function startReplay(data: ReplayData, port?: number): Promise<void> {
  await host.engine.relay.startReplay({ recordingId: data.recordingId, port, pace: useSettings.getState().pace });
  openReplay(data);
}

export function setPace(id: string, pace: Pace): Promise<void> {
  useSettings.setState({ pace });
  return host.engine.relay.setPace({ id, pace });
}
