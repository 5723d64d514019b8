import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { consentReason } from '../../shared/auth/origins';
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

export interface TapSettings {
  /** By default, any free port. */
  port?: number;
  /** A client speaks plain HTTP to the tap, so for mutual TLS the tap has to show the user's certificate. */
  withCertificate?: boolean;
}

type ConnectionTo = (url: string) => ConnectionOptions;

const LENDS_CERTIFICATE =
  'This tap shows your client certificate, so any program on this machine can call the agent as you through it.';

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
    private readonly connectionTo: ConnectionTo,
    private readonly standIn: StandIn,
    withCertificate: boolean,
  ) {
    const { address, name, card } = agent;
    this.routes = new TapRoutes(agent, standIn.port);
    this.recordings = new TapRecordings(core, agent);
    const warnings = [...signatureWarnings(parseJson(card)), ...(withCertificate ? [LENDS_CERTIFICATE] : [])];
    this.status = { id: randomUUID(), url: standIn.url, agent: address, agentName: name, warnings, withCertificate };
  }

  static async start(core: Core, agent: Agent, { port = 0, withCertificate = false }: TapSettings = {}): Promise<Tap> {
    if (agent.cardUrl && isAtPort(agent.cardUrl, port)) {
      throw new UserError(`Port ${port} is the agent’s own. Choose another for the tap.`, 'usage');
    }
    // This names no origin to identify to, so the user's client certificate stays out of it.
    const connection = await withProxiesChosen(await core.access.connectionFor(agent.address), agent);
    const connectionTo = withCertificate ? await identifying(core, agent, connection) : () => connection;
    const standIn = await startStandIn(port, (visit, url) => tap.serve(visit, url));
    const tap: Tap = new Tap(core, agent, connectionTo, standIn, withCertificate);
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
    const connection = this.connectionTo(route.url);
    await (visit.grpc ? this.grpc.send(request, connection, passage) : sendHttp(request, connection, passage));
  }

  private async follow(passage: Passage): Promise<void> {
    const { call, group, exchange } = await passage.ended;
    await exchange.ended;
    this.passing.delete(passage);
    if (call) this.onCall?.(group.writer.id, exchange.index);
  }
}

/** The certificate goes where the user's own calls could take it unasked, and not to any host that a card names. */
async function identifying({ access }: Core, agent: Agent, anonymous: ConnectionOptions): Promise<ConnectionTo> {
  const { address, cardUrl, endpoints } = agent;
  const secure = [cardUrl, ...endpoints.map(({ url }) => url)].find((url) => url?.startsWith('https:'));
  const { tls, identityOrigin } = await access.connectionFor(address, secure);
  if (!identityOrigin) {
    const why = secure ? 'none is set for it' : 'it has no https address';
    throw new UserError(`The tap cannot show a client certificate to ${agent.name}: ${why}.`, 'usage');
  }
  const allowed = await access.allowedOrigins(address);
  const identified = { ...anonymous, tls };
  return (url) => (consentReason(address, new URL(url), allowed) ? anonymous : identified);
}

/** The proxy setting is read from the store, and a call must not queue there behind a commit. */
async function withProxiesChosen(connection: ConnectionOptions, agent: Agent): Promise<ConnectionOptions> {
  const chosen = new Map<string, Promise<string | undefined> | undefined>();
  const proxyFor = async (url: URL, binding: 'http' | 'grpc'): Promise<string | undefined> => {
    return chosen.getOrInsertComputed(`${binding} ${url.origin}`, () => connection.proxyFor?.(url, binding));
  };
  await Promise.all([
    agent.cardUrl && proxyFor(new URL(new URL(agent.cardUrl).origin), 'http'),
    ...agent.endpoints.map(({ url, binding }) =>
      proxyFor(new URL(new URL(url).origin), binding === 'grpc' ? 'grpc' : 'http'),
    ),
  ]);
  return { ...connection, proxyFor };
}
