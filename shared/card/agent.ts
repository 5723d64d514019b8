import { parseJson } from '../json/json';
import type { Endpoint } from '../protocol/wire';
import { baseOf } from './address';
import { endpointUrl } from './endpoint-url';
import { Located } from './located';
import { normaliseCard } from './read-card';
import { generationOf, readInterfaces, type Generation } from './read-interfaces';

/** An agent as calls and lists need it. */
export interface Agent {
  /** The user's input in normal form. It identifies the agent. */
  address: string;
  name: string;
  /** Best first, with a saved override applied. */
  endpoints: Endpoint[];
  streaming: boolean;
  pushNotifications: boolean;
  extensions: { uri: string; required: boolean; description?: string }[];
  /** The first of the skills' examples. */
  examples: string[];
  /** The card's JSON text, as received. It is `{}` for an agent that is called without a card. */
  card: string;
  /** The URL that served the card. A file or a pasted card has none. */
  cardUrl?: string;
  generation?: Generation;
  overrides?: Overrides;
}

/** The user's URL for each address that the card gets wrong, by that address as written. '' stands for none. */
export type Overrides = Record<string, string>;

export interface CardSource {
  address: string;
  text: string;
  cardUrl?: string;
  overrides?: Overrides;
}

/** One interface of a card, with the place that calls to it really go. */
export interface Route {
  written: string;
  pointer: string;
  bindingName: string;
  versionName: string;
  tenant?: string;
  overridden: boolean;
  /** Absent when the interface cannot be called. */
  endpoint?: Endpoint;
}

const MOST_EXAMPLES = 200;

export function readAgent(source: CardSource): Agent {
  const json = parseJson(source.text);
  const card = normaliseCard(json);
  const root = new Located(json);
  return {
    address: source.address,
    name: card.name.trim() || source.address,
    endpoints: readRoutes(root, source).flatMap((route) => route.endpoint ?? []),
    streaming: card.capabilities.streaming ?? false,
    pushNotifications: card.capabilities.pushNotifications ?? false,
    extensions: (card.capabilities.extensions ?? [])
      .filter(({ uri }) => uri !== '')
      .map(({ uri, required = false, description }) => ({ uri, required, description })),
    examples: [...new Set(card.skills.flatMap((skill) => skill.examples ?? []))].slice(0, MOST_EXAMPLES),
    card: source.text,
    cardUrl: source.cardUrl,
    generation: generationOf(root),
    overrides: source.overrides,
  };
}

/** A card that gives no usable address is still called, at the place where it was found. */
export function readRoutes(card: Located, { cardUrl, overrides = {} }: Omit<CardSource, 'address' | 'text'>): Route[] {
  const declared = readInterfaces(card);
  const version = card.get('protocolVersion').text ?? (card.get('supportedInterfaces').present ? '1.0' : '0.3');
  const interfaces =
    declared.length > 0 ? declared : readInterfaces(new Located({ url: '', protocolVersion: version }));
  const anyUsable = interfaces.some(({ url, binding }) => endpointUrl(url.text ?? '', binding ?? 'jsonrpc', cardUrl));
  return interfaces.map(({ url: field, binding, version, bindingName, versionName, tenant }) => {
    const written = field.text ?? '';
    const overridden = Object.hasOwn(overrides, written);
    const route = { written, pointer: field.pointer, bindingName, versionName, tenant, overridden };
    if (!binding || !version) return route;
    const own = endpointUrl(overridden ? overrides[written]! : written, binding, cardUrl);
    const url = own ?? (cardUrl && !anyUsable ? endpointUrl(baseOf(cardUrl), binding) : undefined);
    const pointer = own && !overridden ? field.pointer : undefined;
    return url ? { ...route, endpoint: { url, binding, version, tenant, pointer } } : route;
  });
}

/** An agent that is called at a bare address. Nothing is known against streaming, so it is tried. */
export function agentWithoutCard(address: string): Agent {
  return {
    address,
    name: address,
    endpoints: [],
    streaming: true,
    pushNotifications: false,
    extensions: [],
    examples: [],
    card: '{}',
  };
}
