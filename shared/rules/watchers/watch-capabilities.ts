import { readCard } from '../../card/read-card';
import { readAgent } from '../../card/agent';
import type { Exchange } from '../../fold/exchange';
import { quoted } from '../../format';
import { httpUrl } from '../../hosts';
import { extensionsIn } from '../../protocol/extensions-in';
import { nameOnWire, statedVersion, whatIsUnknown } from '../../protocol/misdirected';
import type { SendMessageRequest } from '../../protocol/model';
import { OPERATION_INFO } from '../../protocol/operations';
import { BINDING_LABELS, type Binding, type CallError, type Endpoint, type Operation } from '../../protocol/wire';
import { rememberLast } from '../../remember-last';
import type { WatcherFactory } from '../watcher';

const endpointsIn = rememberLast(
  (text: string, address: string) => readAgent({ address, text, cardUrl: httpUrl(address)?.href }).endpoints,
);

/** What the card promises against what is asked of the agent, and what it does. */
export const watchCapabilities: WatcherFactory = (report, { info }) => {
  const text = info.card && info.card !== '{}' ? info.card : undefined;
  if (!text) return {};
  const { capabilities } = readCard(text);
  let endpoints: Endpoint[] | undefined;
  /** The bindings and versions, such as `rest 0.3`, on which the agent has understood a request. */
  const spoken = new Set<string>();

  function offeredOn(binding: Binding): Endpoint[] {
    endpoints ??= endpointsIn(text!, info.agent);
    return endpoints.filter((each) => each.binding === binding);
  }

  /** The codec holds the bytes against the tenant that was meant; this holds that against the card (§8.3.2). */
  function checkTenant({ call, request }: Exchange): void {
    const offered = offeredOn(call!.binding).filter(({ version }) => version === '1.0');
    const tenant = request.tenant || undefined;
    if (!offered[0] || request.tapped || !request.cardPointer || offered.some((each) => each.tenant === tenant)) return;
    const [wanted, sent] = [offered[0].tenant, tenant].map((name) =>
      name ? `the tenant ${quoted(name)}` : 'no tenant',
    );
    report('client/tenant', `The interface has ${wanted}, but the request names ${sent}.`);
  }

  function checkRefusal(exchange: Exchange, operation: Operation, error: CallError): void {
    const { binding, version, baseUrl, params } = exchange.call!;
    const { request } = exchange;
    // A request that the user has bent is no fault of the agent's, and has a finding of its own.
    if (statedVersion(request) !== version) return;
    const offered = offeredOn(binding);
    const declared = offered.find((each) => each.version === version);
    const unknown = spoken.has(`${binding} ${version}`) ? undefined : whatIsUnknown(error, binding, params);
    const asked = `the ${version} ${nameOnWire(binding, version, operation)}`;
    if (!declared) {
      if (!unknown || !offered[0]) return;
      const only = `${offered[0].version} on ${BINDING_LABELS[binding]}`;
      return report('client/undeclared-version', `The request uses ${asked}, but the card offers only ${only}.`);
    }
    if (request.edited || (request.tenant || undefined) !== declared.tenant) return;

    const { capability, returns } = OPERATION_INFO[operation];
    const promised = !capability || capabilities[capability];
    // Every agent takes messages, so one that knows no such call speaks something else.
    if (unknown && returns === 'payload' && operation !== 'SubscribeToTask') {
      if (!promised || !request.cardPointer) return;
      const seen = {
        method: `${asked} is unknown there`,
        version: 'the agent refuses that version',
        address: `${baseUrl} answers ${error.httpStatus} to ${asked}`,
      }[unknown];
      const claim = `The card declares ${BINDING_LABELS[binding]} ${version} in its field ${request.cardPointer}`;
      report('card/interface-mismatch', `${claim}, but ${seen}.`);
    } else if (
      error.name === 'MethodNotFoundError'
        ? promised
        : error.name === 'PushNotificationNotSupportedError' && capabilities.pushNotifications
    ) {
      report('capability/operation-missing', `The card offers ${operation}, but the agent answers ${error.name}.`);
    }
  }

  return {
    request(exchange) {
      const { call } = exchange;
      if (call?.version !== '1.0' || !call.operation) return;
      checkTenant(exchange);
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

    reply(exchange, { error, problem }) {
      const { call, replies } = exchange;
      if (!call?.operation) return;
      if (error) checkRefusal(exchange, call.operation, error);
      else if (replies === 0 && !problem) spoken.add(`${call.binding} ${call.version}`);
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
