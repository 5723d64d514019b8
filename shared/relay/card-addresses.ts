import { Located } from '../card/located';
import { BINDING_NAMES, readInterfaces, type DeclaredInterface } from '../card/read-interfaces';
import { isJsonObject, type Json, type JsonObject } from '../json/json';
import type { Interface } from './views';

/** Where a replay answers each binding. */
const REPLAY_PATHS = { jsonrpc: '/jsonrpc', rest: '/rest' };

/** Replaces, in place, each address for which `move` gives another. */
export function moveAddresses(card: JsonObject, move: (declared: DeclaredInterface) => string | undefined): void {
  const root = new Located(card);
  const { protocolVersion } = card;
  const moved = (alone: JsonObject): string | undefined => {
    const [declared] = readInterfaces(new Located({ protocolVersion, ...alone }));
    return declared && move(declared);
  };
  for (const list of ['supportedInterfaces', 'additionalInterfaces']) {
    for (const { object } of root.get(list).items) {
      if (object) object.url = moved({ [list]: [object] }) ?? object.url;
    }
  }
  card.url = moved({ url: card.url, preferredTransport: root.get('preferredTransport').value }) ?? card.url;
}

/** Makes a card offer only the recorded interfaces, so that a client picks one that the replay can answer. */
export function offerOnly(card: JsonObject, interfaces: readonly Interface[], origin: string): void {
  const root = new Located(card);
  const listed = root.get('supportedInterfaces').present || interfaces.some(({ version }) => version === '1.0');
  for (const name of Object.keys(card)) {
    if (/^(?:url|preferred_?transport|(?:supported|additional)_?interfaces)$/i.test(name)) delete card[name];
  }
  const entries = interfaces.map(({ binding, version, tenant }) => ({
    url: binding === 'grpc' ? new URL(origin).host : origin + REPLAY_PATHS[binding],
    protocolBinding: BINDING_NAMES[binding],
    protocolVersion: version,
    tenant,
  }));
  if (listed) card.supportedInterfaces = entries;
  const legacy = entries
    .filter(({ protocolVersion }) => protocolVersion === '0.3')
    .map(({ url, protocolBinding }) => ({ url, transport: protocolBinding }));
  if (!legacy[0]) return;
  card.url = legacy[0].url;
  card.preferredTransport = legacy[0].transport;
  card.additionalInterfaces = legacy;
  card.protocolVersion ??= '0.3.0';
}

export function signatureWarnings(card: Json): string[] {
  return isJsonObject(card) && new Located(card).get('signatures').items.length > 0
    ? ['The card is signed. Rewriting its addresses breaks the signature, so a client that verifies it will refuse it.']
    : [];
}
