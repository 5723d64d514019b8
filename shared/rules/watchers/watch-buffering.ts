import type { Exchange } from '../../fold/exchange';
import { formatDuration } from '../../format';
import type { WatcherFactory } from '../watcher';

/** The least time between two statuses that is worth judging. A timestamp without a fraction may be a second off. */
const LEAST_SPAN = { exact: 1000, rounded: 2000 };

/**
 * Whether statuses that were made well apart arrived together, after a silence as long. Only differences between
 * times are compared, so the agent's clock may be set wrong.
 */
export const watchBuffering: WatcherFactory = (report, fold) => {
  /** The first status timestamp of each open stream, or NaN once the stream has been judged. */
  const firstStamps = new Map<Exchange, number>();

  return {
    reply(exchange, { payload }) {
      const timestamp = (payload?.statusUpdate ?? payload?.task)?.status?.timestamp;
      // A subscription may rightly open with a replay of what was missed.
      if (!timestamp || !exchange.streaming || exchange.call?.operation !== 'SendStreamingMessage') return;
      const first = firstStamps.get(exchange);
      if (first === undefined) return void firstStamps.set(exchange, Date.parse(timestamp));
      if (Number.isNaN(first)) return;
      const made = Date.parse(timestamp) - first;
      if (!(made >= LEAST_SPAN[timestamp.includes('.') ? 'exact' : 'rounded'])) return;
      firstStamps.set(exchange, NaN);
      const silence = exchange.firstReplyAt! - exchange.timing.start;
      const arrival = fold.duration - exchange.firstReplyAt!;
      if (arrival > made / 10 || silence < made * 0.8) return;
      const burst = `statuses dated ${formatDuration(made)} apart arrived together`;
      report('stream/buffered', `Nothing came for ${formatDuration(silence)}, and then ${burst}.`);
    },

    end: (exchange) => void firstStamps.delete(exchange),
  };
};
