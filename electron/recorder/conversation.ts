import type { Page } from '../../shared/api/recordings';
import type { TurnRecord } from '../../shared/fold/conversation-log';
import type { Turn } from '../../shared/recording/views';
import type { Library } from './library';

/** The turns of a recording's context, from every recording of it. What a later one only repeats is left out. */
export function conversationOf(library: Library, id: string, offset: number, limit: number): Page<Turn> {
  const { fold } = library.get(id);
  // Two traces of one conversation are two accounts of it, not two parts.
  const shared = fold.contextId !== undefined && fold.info.kind !== 'trace';
  const ids = shared ? library.store.history.inContext(fold.info, fold.contextId!) : [id];
  const recordings = ids.map((other) => library.get(other).views);
  const latestArtifacts = new Map<string, number>();
  const earlierMessages = new Set<string | undefined>();
  const turns: { recording: number; index: number }[] = [];

  recordings.forEach((views, recording) => {
    const own = views.fold.conversation.turns;
    own.forEach(({ artifact, carrier, messageId, role }: TurnRecord, index) => {
      const key = artifact && `${artifact.taskId}\0${artifact.id}`;
      const known = key === undefined ? undefined : latestArtifacts.get(key);
      if (known !== undefined && turns[known]!.recording !== recording) turns[known] = { recording, index };
      else if (key !== undefined) latestArtifacts.set(key, turns.push({ recording, index }) - 1);
      else if ((role === 'user' && carrier === 'message') || !earlierMessages.has(messageId)) {
        turns.push({ recording, index });
      }
    });
    if (recording === recordings.length - 1) return;
    for (const messageId of views.fold.conversation.messageIds()) if (messageId) earlierMessages.add(messageId);
  });
  const items = turns.slice(offset, offset + limit).map(({ recording, index }) => recordings[recording]!.turn(index));
  return { total: turns.length, items };
}
