import { baseOf } from '../card/address';
import { readRoutes, type Route } from '../card/agent';
import type { Card } from '../card/card';
import { Located } from '../card/located';
import { readCard } from '../card/read-card';
import type { Call, Exchange } from '../fold/exchange';
import type { Fold } from '../fold/fold';
import { httpUrl } from '../hosts';
import { parseJson } from '../json/json';
import { whatIsUnknown } from '../protocol/misdirected';
import type { CallError, Endpoint, Operation } from '../protocol/wire';
import type { TransportFailure } from '../recording/frame';
import type { Finding, RuleId } from '../rules/finding';

export type Interface = Route & { endpoint: Endpoint };

/** What a card declares, beside what one call to its agent met. */
export interface Evidence {
  card: Card;
  /** As the card writes them, without the user's overrides. */
  interfaces: Interface[];
  /** The interface that was called or, when the user chose otherwise, the nearest one of that binding. */
  nearest?: Interface;
  /** The address came from the card, rather than from the user. */
  fromCard: boolean;
  /** The base URL under which the card was found. A file has none. */
  home?: URL;
  exchange: Exchange;
  call: Call & { operation: Operation };
  /** The address of the interface that was called. */
  target: URL;
  failed: boolean;
  error?: CallError;
  /** A failure before any answer. */
  failure?: TransportFailure;
  /** What the server does not know, unless it has understood this binding and version before. */
  unknown?: ReturnType<typeof whatIsUnknown>;
  /** The start of an HTTP reply's body. */
  bodyStart: string;
  finding(rule: RuleId): Finding | undefined;
}

/** The evidence on a recording's latest call. */
export function evidenceOf(fold: Fold, readBodyStart: (exchange: Exchange) => string): Evidence | undefined {
  const { info, problem, exchanges } = fold;
  const exchange = problem
    ? exchanges[problem.exchange]
    : exchanges.findLast(({ call, request }) => call && request.source !== 'poll');
  const operation = exchange?.call?.operation;
  const target = httpUrl(exchange?.call?.baseUrl);
  if (!exchange || !operation || !target || exchange.open) return undefined;

  const call = { ...exchange.call!, operation };
  const { binding, version } = call;
  const { cardPointer } = exchange.request;
  const text = info.card ?? '{}';
  const home = text === '{}' ? undefined : homeOf(info.agent);
  const interfaces = readRoutes(new Located(parseJson(text)), { cardUrl: home?.href }).filter(
    (route): route is Interface => route.endpoint !== undefined,
  );
  const ofBinding = interfaces.filter(({ endpoint }) => endpoint.binding === binding);
  const used = ofBinding.find(({ pointer }) => pointer === cardPointer);
  const understood = exchanges.some(
    (other) => other.call?.binding === binding && other.call.version === version && (other.task ?? other.message),
  );
  if (used) target.search = new URL(used.endpoint.url).search;
  // A key that sign-in put in the query is masked here, and will be added again.
  else
    target.search = target.search
      .slice(1)
      .split('&')
      .filter((pair) => !/=\*+$/.test(pair))
      .join('&');
  return {
    card: readCard(text),
    interfaces,
    nearest: used ?? ofBinding.find(({ endpoint }) => endpoint.version === version) ?? ofBinding[0],
    fromCard: used !== undefined,
    home,
    exchange,
    call,
    target,
    failed: problem !== undefined && problem.kind !== 'stopped' && problem.kind !== 'cut',
    error: exchange.error,
    failure: exchange.response ? undefined : exchange.failure,
    unknown: understood ? undefined : whatIsUnknown(exchange.error, binding, call.params),
    bodyStart: problem && binding !== 'grpc' ? readBodyStart(exchange) : '',
    finding: (rule) => fold.findings.firstSince(exchange.event, rule),
  };
}

function homeOf(address: string): URL | undefined {
  const url = httpUrl(address);
  if (!url) return undefined;
  return new URL(url.pathname.endsWith('.json') ? baseOf(address) : url.origin + url.pathname);
}
