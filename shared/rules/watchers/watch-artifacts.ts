import type { Exchange } from '../../fold/exchange';
import type { ArtifactUpdate, SendMessageRequest, Task } from '../../protocol/model';
import type { WatcherFactory } from '../watcher';

/** Whether chunks add up to whole artifacts. */
export const watchArtifacts: WatcherFactory = (report, fold) => {
  function checkAppend(exchange: Exchange, update: ArtifactUpdate, at: string): void {
    const id = update.artifact?.artifactId;
    const record = exchange.task?.artifacts.get(id ?? '');
    if (record?.versionIn(exchange.lane)?.lastChunk) {
      report('artifact/chunk-after-last', `Artifact ${id} is appended to after its last chunk.`, `${at}/append`);
    } else if (id && watchedFromStart(exchange) && (!record || record.orphanChunks > 0)) {
      report('artifact/append-unknown', `A chunk is appended to artifact ${id}, which was never sent.`, `${at}/append`);
    }
  }

  function checkIds({ artifacts = [] }: Task, at: string): void {
    const ids = new Set<string | undefined>();
    artifacts.forEach(({ artifactId }, i) => {
      if (artifactId && ids.has(artifactId)) {
        report('artifact/duplicate-id', `Two artifacts have the id ${artifactId}.`, `${at}/artifacts/${i}/artifactId`);
      }
      ids.add(artifactId);
    });
  }

  return {
    reply(exchange, { payload, pointer }) {
      // Deliveries can be lost or come out of order, so only a stream shows what the agent sent.
      if (payload?.artifactUpdate?.append && exchange.streaming) checkAppend(exchange, payload.artifactUpdate, pointer);
      else if (payload?.task) checkIds(payload.task, pointer);
    },

    end(exchange) {
      const { task, state, lane } = exchange;
      if (!task || state !== 'completed' || !exchange.call) return;
      for (const record of task.artifacts.values()) {
        const version = record.versionIn(lane);
        if (version && version.chunks > 1 && !version.finished && !version.lastChunk) {
          report(
            'artifact/unfinished',
            `The task completed, but no chunk of artifact ${record.id} was marked as the last.`,
          );
        }
      }
      if (task.artifacts.size > 0 || !watchedFromStart(exchange)) return;
      const said = fold.conversation.turns.findLast(({ event }) => event.task === task && event.parts.length > 0);
      // A short closing word is no result.
      if (said && ((said.run?.events.length ?? 0) > 1 || said.event.state === 'completed')) {
        report(
          'task/output-not-artifact',
          'The task completed without an artifact; its answer came in status messages.',
        );
      }
    },
  };
};

/** A later turn or a subscription may have missed an artifact's start, and so may a stream with an unreadable event. */
function watchedFromStart({ call, unreadable }: Exchange): boolean {
  const message = (call?.params as SendMessageRequest | undefined)?.message;
  return message !== undefined && !message.taskId && unreadable === undefined;
}
