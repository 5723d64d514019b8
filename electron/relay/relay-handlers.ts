import type { Handlers } from '../../shared/api/method';
import type { relayApi } from '../../shared/api/relay';
import type { Core } from '../engine/core';
import { recorderJobs } from '../recorder/recorder';
import type { RelayJobs } from './relay-jobs';
import type { Replay } from './replay';
import type { Tap } from './tap';

export function handlers(core: Core): Handlers<typeof relayApi> {
  const taps = new Map<string, Tap>();
  const replays = new Map<string, Replay>();
  const jobs = recorderJobs<RelayJobs>(core.recorder, 'relay');
  const changed = (): void => core.emit('relayChanged', undefined);
  core.onClose(() => Promise.all([...taps.values(), ...replays.values()].map((relay) => relay.close())));

  /** The one before stops only when its successor has started, so that a port in use costs nothing. */
  async function keepOne<Relay extends Tap | Replay>(
    running: Map<string, Relay>,
    key: string,
    port: number | undefined,
    start: () => Promise<Relay>,
  ): Promise<Relay> {
    const known = running.get(key);
    if (known && (!port || known.status.url.endsWith(`:${port}`))) return known;
    const started = await start();
    running.get(key)?.close();
    running.set(key, started);
    changed();
    return started;
  }

  return {
    async startTap({ agent, port, withCertificate = false }) {
      const address = core.agents.addressOf(agent);
      const known = taps.get(address);
      // Its successor may need its port.
      if (known && known.status.withCertificate !== withCertificate) {
        taps.delete(address);
        await known.close();
        changed();
      }
      const start = async (): Promise<Tap> =>
        (await import('./tap')).Tap.start(core, await core.agents.resolve(agent), { port, withCertificate });
      return (await keepOne(taps, address, port, start)).status;
    },
    hasCertificate: async ({ agent }) =>
      (await core.access.profiles.read(core.agents.addressOf(agent))).clientCertificate !== undefined,
    async startReplay({ recordingId, port, pace }) {
      const start = async (): Promise<Replay> =>
        (await import('./replay')).Replay.start(core, await jobs.conversation(recordingId), { port, pace });
      const replay = await keepOne(replays, recordingId, port, start);
      replay.status.recordingId = recordingId;
      replay.onRequest = changed;
      return replay.status;
    },
    setPace({ id, pace }) {
      for (const replay of replays.values()) if (replay.status.id === id) replay.setPace(pace);
      changed();
    },
    stop({ id }) {
      for (const running of [taps, replays]) {
        for (const [key, relay] of running) if (relay.status.id === id && running.delete(key)) relay.close();
      }
      changed();
    },
    list: () => ({
      taps: [...taps.values()].map(({ status }) => status),
      replays: [...replays.values()].map(({ status }) => status),
    }),
    sequence: ({ since }) => jobs.sequence(since),
  };
}
