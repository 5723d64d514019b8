import { httpUrl, isLoopbackHost, isWildcardHost } from '../hosts';
import type { Endpoint } from '../protocol/wire';
import type { RuleId } from '../rules/finding';

export const REST_OPERATION = /(\/v1)?\/message(:|%3A)(send|stream)\/?$/i;

/** What is suspect about an address, known before anything is sent to it. */
export function endpointWarning(
  { url, binding }: Pick<Endpoint, 'url' | 'binding'>,
  cardUrl?: string,
): { rule: RuleId; message: string } | undefined {
  const target = httpUrl(url);
  if (!target) return undefined;
  if (isWildcardHost(target.hostname)) {
    return {
      rule: 'card/wildcard-host',
      message: `Calls go to ${target.host}, which is the address the server listens on and not one that another machine or container can reach.`,
    };
  }
  const card = httpUrl(cardUrl);
  if (card && isLoopbackHost(target.hostname) && !isLoopbackHost(card.hostname) && !isWildcardHost(card.hostname)) {
    return {
      rule: 'card/loopback-address',
      message: `The card came from ${card.host}, but calls go to ${target.host}, which is each client’s own machine.`,
    };
  }
  const operation = REST_OPERATION.exec(target.pathname)?.[0];
  if (!operation || binding === 'grpc') return undefined;
  return {
    rule: 'card/operation-url',
    message:
      binding === 'jsonrpc'
        ? `The JSON-RPC URL ends in ${operation}, the name of one REST operation, so other methods are likely to be refused there.`
        : `The HTTP+JSON URL ends in ${operation}, but clients add each operation’s path to it themselves.`,
  };
}
