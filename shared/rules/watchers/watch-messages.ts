import type { Exchange } from '../../fold/exchange';
import type { Message, Task } from '../../protocol/model';
import type { WatcherFactory } from '../watcher';

/** Who said what, under which id, and whether history keeps it so. */
export const watchMessages: WatcherFactory = (report, { conversation }) => {
  /** By task, each message's place in the last history seen. */
  const histories = new Map<string | undefined, Map<string | undefined, number>>();

  function checkId(message: Message, at: string): void {
    if (!conversation.contradicts(message)) return;
    report('message/duplicate-id', `Different messages have the id ${message.messageId}.`, `${at}/messageId`);
  }

  function checkDirectReply({ call }: Exchange, message: Message, at: string): void {
    if (message.role === 'ROLE_USER')
      report('message/wrong-role', "The agent's reply has the user's role.", `${at}/role`);
    else checkId(message, at);
    if (call?.version === '1.0' && !message.contextId) {
      report(
        'message/context-missing',
        "The agent's reply has no contextId, so the conversation cannot go on.",
        `${at}/contextId`,
      );
    }
  }

  function checkHistory({ id, history = [] }: Task, at: string): void {
    const places = new Map(history.map(({ messageId }, place) => [messageId, place]));
    if (places.size < 2 || places.size < history.length) return;
    const before = histories.get(id);
    histories.set(id, places);
    const earlierPlaces = history.flatMap(({ messageId }) => before?.get(messageId) ?? []);
    if (earlierPlaces.some((place, i) => place < (earlierPlaces[i - 1] ?? 0))) {
      report(
        'history/inconsistent',
        'The history lists messages in another order than an earlier reply did.',
        `${at}/history`,
      );
    }
  }

  return {
    reply(exchange, { payload, pointer }) {
      if (!payload || payload.artifactUpdate) return;
      if (payload.message) return checkDirectReply(exchange, payload.message, pointer);
      const said = payload.statusUpdate?.status?.message;
      if (said) checkId(said, `${pointer}/status/message`);
      else if (payload.task) checkHistory(payload.task, pointer);
    },
  };
};
