import type { Card } from '../../card/card';
import { readCard } from '../../card/read-card';
import { readAgent } from '../../card/agent';
import type { Exchange } from '../../fold/exchange';
import type { SendMessageRequest } from '../../protocol/model';
import { OPERATION_INFO } from '../../protocol/operations';
import { headerValue, type Endpoint } from '../../protocol/wire';
import { extensionsIn } from '../../views/extensions-in';
import type { WatcherFactory } from '../watcher';

/** What the card promises against what is asked of the agent, and what it does. */
export const watchCapabilities: WatcherFactory = (report, { info }) => {
  const text = info.card && info.card !== '{}' ? info.card : undefined;
  if (!text) return {};
  const { capabilities }: Card = readCard(text);
  let endpoints: Endpoint[] | undefined;

  /** False for a request that the user has bent, whose refusal is no fault of the agent's. */
  function isAsDeclared({ call, request }: Exchange): boolean {
    endpoints ??= readAgent({ address: info.agent, text: text! }).endpoints;
    const version = headerValue(request.headers, 'a2a-version') ?? '0.3';
    const declared = endpoints.some((each) => each.binding === call!.binding && each.version === call!.version);
    return declared && !request.edited && version === call!.version;
  }

  return {
    request({ call }) {
      if (call?.version !== '1.0' || !call.operation) return;
      const inlinePush = (call.params as SendMessageRequest).configuration?.taskPushNotificationConfig;
      for (const needed of [OPERATION_INFO[call.operation].capability, inlinePush && ('pushNotifications' as const)]) {
        if (needed && !capabilities[needed]) {
          report(
            'client/undeclared-capability',
            `The request needs the capability "${needed}", which the card does not offer.`,
          );
        }
      }
    },

    reply(exchange, { error }) {
      const operation = exchange.call?.operation;
      if (!error || !operation) return;
      const { capability } = OPERATION_INFO[operation];
      const unknown = error.name === 'MethodNotFoundError' || error.name === 'PushNotificationNotSupportedError';
      const offered =
        error.name === 'MethodNotFoundError' ? !capability || capabilities[capability] : capabilities.pushNotifications;
      if (unknown && offered && isAsDeclared(exchange)) {
        report('capability/operation-missing', `The card offers ${operation}, but the agent answers ${error.name}.`);
      }
    },

    end({ call, request, response, trailers = [], error, replies }) {
      if (!call?.params.message || !response || error || replies === 0) return;
      const activated = extensionsIn([...response.headers, ...trailers]);
      for (const uri of extensionsIn(request.headers)) {
        if (!activated.includes(uri) && capabilities.extensions?.some((extension) => extension.uri === uri)) {
          report(
            'extension/not-echoed',
            `The extension ${uri} was asked for, but the reply does not list it as active.`,
          );
        }
      }
    },
  };
};
