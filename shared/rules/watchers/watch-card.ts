import { Located } from '../../card/located';
import { readInterfaces } from '../../card/read-interfaces';
import type { Json } from '../../json/json';
import { BINDING_LABELS, type Binding } from '../../protocol/wire';
import { rememberLast } from '../../remember-last';
import type { WatcherFactory } from '../watcher';

const bindingsIn = rememberLast((card: string) =>
  readInterfaces(new Located(JSON.parse(card) as Json)).map(({ binding }) => binding),
);

/** Holds the traffic of a recording against the card that the agent had at the time. */
export const watchCard: WatcherFactory = (report, { info }) => {
  let declared: (Binding | undefined)[] | undefined;
  return {
    end({ call, error, replies, task, message, result }) {
      if (!info.card || !call || error || replies === 0 || !(task ?? message ?? result)) return;
      declared ??= bindingsIn(info.card);
      if (declared.length === 0 || declared.includes(call.binding)) return;
      report(
        'card/undeclared-binding',
        `The agent answers over ${BINDING_LABELS[call.binding]}, which its card does not list.`,
      );
    },
  };
};
