import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { NO_BYTES, toBytes } from '../../shared/bytes';
import { CARD_PATH } from '../../shared/card/address';
import type { Agent } from '../../shared/card/agent';
import { parseJson } from '../../shared/json/json';
import { signatureWarnings } from '../../shared/relay/card-addresses';
import { rewriteCardReply } from '../../shared/relay/rewrite-card-reply';
import { isAtPort, TapRoutes } from '../../shared/relay/tap-routes';
import type { TapStatus } from '../../shared/relay/views';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import type { ConnectionOptions } from '../transports/connection-options';
import { sendHttp } from '../transports/send-http';
import { GrpcUpstream } from './grpc-upstream';
import { Passage } from './passage';
import { answerWithCard, refuse, startStandIn, type StandIn } from './stand-in';
import { TapRecordings } from './tap-recordings';
import { endToEnd, without, type Visit } from './visit';

/** The card must come whole and readable to be rewritten. */
const CARD_CONDITIONS = /^(?:if-.*|range|accept-encoding)$/i;

/** A recording proxy on loopback in front of one agent. */
export class Tap {
  /** Hears of each A2A call once its last frame is queued. */
  onCall: ((recordingId: string, exchange: number) => void) | undefined;
  readonly status: TapStatus;
  readonly routes: TapRoutes;
  readonly recordings: TapRecordings;
  private readonly grpc = new GrpcUpstream();
  private readonly passing = new Map<Passage, Promise<void>>();

  private constructor(
    core: Core,
    private readonly agent: Agent,
    private readonly connection: ConnectionOptions,
    private readonly standIn: StandIn,
  ) {
    const { address, name, card } = agent;
    this.routes = new TapRoutes(agent, standIn.port);
    this.recordings = new TapRecordings(core, agent);
    const warnings = signatureWarnings(parseJson(card));
    this.status = { id: randomUUID(), url: standIn.url, agent: address, agentName: name, warnings };
  }

  static async start(core: Core, agent: Agent, port = 0): Promise<Tap> {
    if (agent.cardUrl && isAtPort(agent.cardUrl, port)) {
      throw new UserError(`Port ${port} is the agent’s own. Choose another for the tap.`, 'usage');
    }
    // This names no origin to identify to, so the user's client certificate stays out of it.
    const connection = await withProxiesChosen(await core.access.connectionFor(agent.address), agent);
    const tap: Tap = new Tap(core, agent, connection, await startStandIn(port, (visit, url) => tap.serve(visit, url)));
    return tap;
  }

  /** Hangs up on all calls. Resolves when `onCall` has heard of them. */
  async close(): Promise<void> {
    for (const passage of this.passing.keys()) passage.hangUp();
    this.standIn.close();
    this.grpc.close();
    await Promise.all(this.passing.values());
  }

  private async serve(visit: Visit, url: URL): Promise<void> {
    const { agent, routes } = this;
    if (!agent.cardUrl && url.pathname === CARD_PATH) {
      return answerWithCard(
        visit,
        rewriteCardReply(toBytes(agent.card), undefined, (card) => routes.rewrite(card, url.origin)),
      );
    }
    const route = routes.route(url, visit.grpc);
    if (!route) {
      const what = visit.grpc ? 'gRPC interface' : `address under ${url.pathname}`;
      return refuse(visit, 404, `this tap forwards only to ${agent.name}, which has no ${what}.`);
    }
    const headers = route.isCard ? without(endToEnd(visit.headers), CARD_CONDITIONS) : endToEnd(visit.headers);
    const passage = new Passage(this, visit, url.origin, route, headers);
    this.passing.set(passage, this.follow(passage));
    // A transport destroys the body of a request that fails, which must not take the client's connection with it.
    const body = visit.hasBody ? visit.body.pipe(new PassThrough().on('error', () => {})) : NO_BYTES;
    const request = { method: visit.method, url: route.url, headers, body };
    await (visit.grpc
      ? this.grpc.send(request, this.connection, passage)
      : sendHttp(request, this.connection, passage));
  }

  private async follow(passage: Passage): Promise<void> {
    const { call, group, exchange } = await passage.ended;
    await exchange.ended;
    this.passing.delete(passage);
    if (call) this.onCall?.(group.writer.id, exchange.index);
  }
}

/** The proxy setting is read from the store, and a call must not queue there behind a commit. */
async function withProxiesChosen(connection: ConnectionOptions, agent: Agent): Promise<ConnectionOptions> {
  const chosen = new Map<string, Promise<string | undefined> | undefined>();
  const proxyFor = async (url: URL, binding: 'http' | 'grpc'): Promise<string | undefined> => {
    const key = `${binding} ${url.origin}`;
    if (!chosen.has(key)) chosen.set(key, connection.proxyFor?.(url, binding));
    return chosen.get(key);
  };
  await Promise.all([
    agent.cardUrl && proxyFor(new URL(new URL(agent.cardUrl).origin), 'http'),
    ...agent.endpoints.map(({ url, binding }) =>
      proxyFor(new URL(new URL(url).origin), binding === 'grpc' ? 'grpc' : 'http'),
    ),
  ]);
  return { ...connection, proxyFor };
}
