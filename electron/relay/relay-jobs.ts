import type { Frame } from '../../shared/recording/frame';
import { packSegment } from '../../shared/recording/segment';
import { joinScripts, scriptOf, type ReplayScript } from '../../shared/relay/replay-script';
import { sequenceOf } from '../../shared/relay/sequence';
import { tappedCallOf, tappedCallsOf } from '../../shared/relay/tapped-call';
import type { Sequence, TappedCall } from '../../shared/relay/views';
import type { JobContext } from '../recorder/jobs';
import type { Library } from '../recorder/library';

export interface RelayJobs {
  script(recordingIds: string[]): ReplayScript;
  /** The recordings of the conversation that this one is part of. */
  conversation(recordingId: string): string[];
  /** An exchange's frames in the first segment from `position` on that has any, packed. */
  frames(recordingId: string, exchange: number, position: number): { packed: Uint8Array; next: number } | undefined;
  tappedCall(recordingId: string, exchange: number): TappedCall | undefined;
  sequence(since: number): Sequence;
}

/** How much of the latest traffic the diagram shows. */
const DIAGRAM = { recordings: 300, calls: 1000 };

/** The calls of the recordings in the diagram, which are folded again only when they change. */
const caches = new WeakMap<Library, Map<string, { stamp: string; calls: TappedCall[] }>>();

export function jobs({ library }: JobContext): RelayJobs {
  return {
    script: (recordingIds) => joinScripts(recordingIds.map((id) => scriptOf(library.get(id).fold))),

    conversation(recordingId) {
      const { history } = library.store;
      const { info, contextId } = library.get(recordingId).fold;
      const ids = contextId === undefined ? [] : history.inContext(info, contextId);
      // A trace that was opened twice holds each turn twice.
      return [...new Map([...ids, recordingId].map((id) => [history.find(id)?.info.startedAt, id])).values()];
    },

    frames(recordingId, exchange, position) {
      const recording = library.get(recordingId);
      for (let at = position; at < recording.fold.segments; at++) {
        const own = recording.frames(at).filter((frame: Frame) => frame.exchange === exchange);
        if (own.length > 0) return { packed: packSegment(own), next: at + 1 };
      }
      return undefined;
    },

    tappedCall(recordingId, exchange) {
      const { fold } = library.get(recordingId);
      return fold.exchanges[exchange] && tappedCallOf(fold, fold.exchanges[exchange]);
    },

    sequence(since) {
      const { items, total } = library.store.history.list({ kinds: ['tap'], offset: 0, limit: DIAGRAM.recordings });
      const before = caches.get(library);
      const cache: NonNullable<typeof before> = new Map();
      for (const { id, status, bytes, events } of items) {
        const stamp = `${status} ${bytes} ${events}`;
        const known = before?.get(id);
        const unchanged = known?.stamp === stamp && status !== 'live';
        cache.set(id, unchanged ? known : { stamp, calls: tappedCallsOf(library.get(id).fold) });
      }
      caches.set(library, cache);
      const calls = [...cache.values()]
        .flatMap((entry) => entry.calls.filter(({ startedAt }) => startedAt >= since))
        .sort((a, b) => a.startedAt - b.startedAt);
      const truncated = calls.length > DIAGRAM.calls || (total > items.length && items.at(-1)!.startedAt >= since);
      return sequenceOf(calls.slice(-DIAGRAM.calls), truncated);
    },
  };
}
