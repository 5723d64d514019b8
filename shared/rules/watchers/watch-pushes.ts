import type { Exchange } from '../../fold/exchange';
import { httpUrl, isPrivateHost } from '../../hosts';
import type { PushConfig, SendMessageRequest } from '../../protocol/model';
import { isTerminal } from '../../protocol/states';
import { essenceOf, headerValue } from '../../protocol/wire';
import type { PushVerdict } from '../../recording/frame';
import type { WatcherFactory } from '../watcher';

const RECEIVED = { match: 'matches', mismatch: 'is wrong', missing: 'is missing' };

/** How deliveries arrive, against the config that asked for them. */
export const watchPushes: WatcherFactory = (report, { pushLogs }) => {
  function checkDelivery({ request }: Exchange, { configId, token, authorization }: PushVerdict): void {
    const legacy = pushLogs.get(configId)?.registration?.call?.version === '0.3';
    const type = essenceOf(headerValue(request.headers, 'content-type'));
    const expected = legacy ? 'application/json' : 'application/a2a+json';
    // 1.0.0 asked for application/json, under the same version on the wire.
    if (type !== expected && type !== 'application/json') {
      report(
        'push/content-type',
        `The notification is sent ${type ? `as ${type}` : 'without a Content-Type'}, not as ${expected}.`,
      );
    }
    const received = `the token ${RECEIVED[token]} and Authorization ${RECEIVED[authorization]}`;
    const sentence = `The config asked for a token and Bearer credentials; ${received}.`;
    if (!legacy && authorization !== 'match') report('push/auth-missing', sentence);
    // A 0.3 agent may send a JWT of its own in place of the given credentials (0.3§9.5).
    else if (legacy && authorization === 'missing') report('push/auth-missing-legacy', sentence);
    else if (legacy && token !== 'match') report('push/token-missing', sentence);
  }

  function checkAcceptedUrl({ call, request }: Exchange): void {
    const inline = (call!.params as SendMessageRequest).configuration?.taskPushNotificationConfig;
    const config = call!.operation === 'CreateTaskPushNotificationConfig' ? (call!.params as PushConfig) : inline;
    const webhook = httpUrl(typeof config?.url === 'string' ? config.url : undefined);
    if (webhook && isPrivateHost(webhook.hostname) && !isPrivateHost(httpUrl(request.url)?.hostname ?? 'localhost')) {
      report('push/private-url-accepted', `A public agent accepted a webhook at the private address ${webhook.host}.`);
    }
  }

  return {
    request(exchange) {
      if (exchange.request.push && exchange.fromAgent) checkDelivery(exchange, exchange.request.push);
    },

    end(exchange) {
      const { call, error, replies, task, request } = exchange;
      if (!call || error || replies === 0) return;
      checkAcceptedUrl(exchange);
      if (request.source !== 'poll' || !isTerminal(exchange.state)) return;
      for (const { registration, deliveries } of pushLogs.values()) {
        if (deliveries > 0 || registration?.call?.version !== '1.0' || registration.task !== task) continue;
        report('push/not-delivered', `The task is ${exchange.state}, but no notification has reached the webhook.`);
      }
    },
  };
};
