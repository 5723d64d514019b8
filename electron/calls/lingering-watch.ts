import { STREAM_GRACE_MILLISECONDS } from '../../shared/limits';
import { isInterrupted, isTerminal } from '../../shared/protocol/states';
import type { ExchangeWriter } from '../recorder/exchange-writer';
import type { ExchangeProgress } from '../recorder/intake';
import type { CallPlan } from './call-plan';

/**
 * Hangs up on a stream that stays open with nothing more to say. A stream may rightly stay open while its task waits
 * (§7.6.1), so that ends only a command, which has nobody to answer.
 */
export function lingeringWatch(exchange: ExchangeWriter, plan: CallPlan): (progress: ExchangeProgress) => void {
  let timer: NodeJS.Timeout | undefined;
  let repliesSeen = 0;
  void exchange.ended.then(() => clearTimeout(timer));
  return ({ state, replies, saidAll }) => {
    if (replies === repliesSeen || !exchange.isOpen) return;
    repliesSeen = replies;
    clearTimeout(timer);
    // The stream of a continued task opens with its old state.
    const waits = isInterrupted(state) && plan.first.params.message && (replies > 1 || !plan.continuesTask);
    if (isTerminal(state) || saidAll || (waits && !plan.attended)) {
      timer = setTimeout(() => exchange.abort(), STREAM_GRACE_MILLISECONDS + 10);
    }
  };
}
