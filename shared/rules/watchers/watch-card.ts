import type { Json } from '../../json/json';
import { BINDING_LABELS, type Binding } from '../../protocol/wire';
import type { WatcherFactory } from '../watcher';
import { Located } from '../../card/located';
import { readInterfaces } from '../../card/read-interfaces';

/** Holds the traffic of a recording against the card that the agent had at the time. */
export const watchCard: WatcherFactory = (report, { info }) => {
  let declared: (Binding | undefined)[] | undefined;
  return {
    end({ call, error, replies, task, message, result }) {
      if (!info.card || !call || error || replies === 0 || !(task ?? message ?? result)) return;
      declared ??= readInterfaces(new Located(JSON.parse(info.card) as Json)).map(({ binding }) => binding);
      if (declared.length === 0 || declared.includes(call.binding)) return;
      report(
        'card/undeclared-binding',
        `The agent answers over ${BINDING_LABELS[call.binding]}, which its card does not list.`,
      );
    },
  };
};
