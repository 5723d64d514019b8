import { baseOf, CARD_PATH, LEGACY_CARD_PATH } from '../card/address';
import type { Agent } from '../card/agent';
import { atCardOrigin, endpointUrl } from '../card/endpoint-url';
import { httpUrl, isLoopbackHost, isWildcardHost } from '../hosts';
import type { JsonObject } from '../json/json';
import { urlFields } from '../masking/credential-fields';
import { percentDecoded } from '../protocol/read-error';
import { grpcRouteOf } from '../protocol/operations';
import type { Endpoint } from '../protocol/wire';
import { moveAddresses } from './card-addresses';

export interface TapRoute {
  url: string;
  /** The interfaces that the path belongs to. */
  endpoints: Endpoint[];
  isCard: boolean;
}

/** Leads to the agent's further origins. The first one's paths are the tap's own. */
const OTHER_ORIGIN = /^\/~origin-(\d+)(?=\/)/;

/** Which of the agent's addresses each path of a tap stands for. Nothing that a client sends can add to them. */
export class TapRoutes {
  private readonly endpoints = new Map<string, Endpoint>();
  private readonly origins: string[] = [];
  private readonly card: URL | undefined;

  constructor(
    private readonly agent: Agent,
    private readonly tapPort: number,
  ) {
    this.card = httpUrl(agent.cardUrl);
    if (this.card) {
      // A key that fetched the card for the user is not lent to the tap's clients.
      if (urlFields(this.card.href).length > 0 || this.card.search.includes('**')) this.card.search = '';
      this.origins.push(this.card.origin);
    }
    for (const endpoint of agent.endpoints) this.add(endpoint);
  }

  /** Points a card at the tap, and learns any address that is new in it. */
  rewrite(card: JsonObject, tapOrigin: string): void {
    const { overrides = {}, cardUrl } = this.agent;
    moveAddresses(card, ({ url: field, binding, version = '1.0', tenant }) => {
      const written = field.text ?? '';
      const url =
        binding && endpointUrl(Object.hasOwn(overrides, written) ? overrides[written]! : written, binding, cardUrl);
      if (!url) return undefined;
      const added = this.add({ url, binding, version, tenant });
      return binding === 'grpc' ? new URL(tapOrigin).host : added && this.atTap(added.url, tapOrigin);
    });
  }

  /** The tap's address for one of the agent's, if it has one. */
  atTap(url: string, tapOrigin: string): string | undefined {
    const { origin, pathname, search } = new URL(url);
    const index = this.origins.indexOf(origin);
    return index < 0 ? undefined : `${tapOrigin}${index === 0 ? '' : `/~origin-${index}`}${pathname}${search}`;
  }

  /** Undefined for a path that is not the agent's, such as that of its neighbour behind the same gateway. */
  route({ pathname, search }: URL, grpc: boolean): TapRoute | undefined {
    const all = [...this.endpoints.values()].reverse();
    if (grpc) {
      const offered = all.filter(({ binding }) => binding === 'grpc');
      const endpoint = offered.find(({ version }) => version === grpcRouteOf(pathname)?.version) ?? offered[0];
      return endpoint && { url: endpoint.url + pathname, endpoints: [endpoint], isCard: false };
    }
    const { card } = this;
    if (card && pathname === CARD_PATH) {
      return { url: card.origin + card.pathname + (search || card.search), endpoints: [], isCard: true };
    }
    const [prefix = '', index = 0] = OTHER_ORIGIN.exec(pathname) ?? [];
    const origin = this.origins[Number(index)];
    if (!origin) return undefined;
    const place = origin + pathname.slice(prefix.length);
    const isCard =
      place === `${card?.origin}${card?.pathname}` || place.endsWith(CARD_PATH) || place.endsWith(LEGACY_CARD_PATH);
    const endpoints = all.filter(({ binding, url }) => binding !== 'grpc' && isWithin(place, url));
    const ownsPath = card && isWithin(place, card.pathname.includes('/.well-known/') ? baseOf(card.href) : card.href);
    return endpoints.length > 0 || ownsPath ? { url: place + search, endpoints, isCard } : undefined;
  }

  /** An agent may be set up to advertise its tap, which must then not forward to itself. */
  private add(given: Endpoint): Endpoint | undefined {
    const { card } = this;
    const url =
      card && isAtPort(given.url, this.tapPort) ? atCardOrigin(given.url, given.binding, card.href) : given.url;
    if (isAtPort(url, this.tapPort)) return undefined;
    const endpoint = { ...given, url };
    const { origin } = new URL(url);
    const key = [url, given.binding, given.version, given.tenant].join(' ');
    this.endpoints.delete(key);
    this.endpoints.set(key, endpoint);
    if (given.binding !== 'grpc' && !this.origins.includes(origin)) this.origins.push(origin);
    return endpoint;
  }
}

export function isAtPort(url: string, port: number): boolean {
  const parsed = httpUrl(url);
  return parsed?.port === String(port) && (isLoopbackHost(parsed.hostname) || isWildcardHost(parsed.hostname));
}

function isWithin(place: string, base: string): boolean {
  const { origin, pathname } = new URL(base);
  const root = origin + pathname.replace(/\/$/, '');
  if (place !== root && !place.startsWith(`${root}/`)) return false;
  // Some servers decode a path before they resolve its dot segments.
  return pathname === '/' || !/[/\\]\.\.(?:[/\\;]|$)/.test(percentDecoded(place));
}
