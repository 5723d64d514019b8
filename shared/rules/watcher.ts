import type { Exchange } from '../fold/exchange';
import type { Fold } from '../fold/fold';
import type { Reply } from '../protocol/read-reply';
import type { Report } from './finding';

/**
 * Rules that look across events. A report is tied to the event being folded. `reply` runs for every event of every
 * stream, before that reply changes the exchange or its task, so it must be cheap.
 */
export interface Watcher {
  request?(exchange: Exchange): void;
  response?(exchange: Exchange): void;
  reply?(exchange: Exchange, reply: Reply): void;
  end?(exchange: Exchange): void;
}

/** Makes a watcher for one recording. */
export type WatcherFactory = (report: Report, fold: Fold) => Watcher;
