import type { Binding, Version } from '../protocol/wire';
import type { Located } from './located';

/** The release of the protocol that a card is written for. */
export type Generation = '1.0' | '0.3' | '0.2' | '0.1';

export const BINDING_NAMES: Record<Binding, string> = { jsonrpc: 'JSONRPC', rest: 'HTTP+JSON', grpc: 'GRPC' };

const BINDING_SPELLINGS = new Map<string, Binding>([
  ['jsonrpc', 'jsonrpc'],
  ['jsonrpc20', 'jsonrpc'],
  ['httpjson', 'rest'],
  ['rest', 'rest'],
  ['grpc', 'grpc'],
]);

/** One address that a card offers, in either version's fields. */
export interface DeclaredInterface {
  url: Located;
  /** Where the binding is named. Absent from a 0.3 card that relies on the default. */
  bindingField: Located;
  bindingName: string;
  /** Absent for a custom binding. */
  binding?: Binding;
  versionName: string;
  /** Absent for a version that cannot be spoken. */
  version?: Version;
  tenant?: string;
}

/** 0.2 is spoken as 0.3. The patch number never counts (§3.6). */
export function versionOf(name: string): Version | undefined {
  if (/^v?1(\.\d|$)/.test(name)) return '1.0';
  return /^v?0\.[23](\.|$)/.test(name) ? '0.3' : undefined;
}

export function generationOf(card: Located): Generation {
  const declared = card.get('protocolVersion').text ?? '';
  const interfaces = card.get('supportedInterfaces');
  const hasUrl = card.get('url').present;
  if (interfaces.present) {
    const versioned = interfaces.items.some((entry) => entry.get('protocolVersion').present);
    return hasUrl && !versioned && versionOf(declared) === '0.3' ? '0.3' : '1.0';
  }
  if (declared.startsWith('0.1')) return '0.1';
  if (declared.startsWith('0.2')) return '0.2';
  if (versionOf(declared)) return versionOf(declared)!;
  if (!hasUrl) return '1.0';
  if (declared !== '') return '0.3';
  const hasSchemes = card.get('securitySchemes', 'security').present;
  return card.get('authentication').get('schemes').present && !hasSchemes ? '0.1' : '0.2';
}

/** Such as "A2A 1.0 and 0.3". */
export function describeRelease(card: Located): string {
  if (!card.get('supportedInterfaces', 'url', 'protocolVersion').present) return 'A2A version unknown';
  const generation = generationOf(card);
  const spoken = new Set(readInterfaces(card).flatMap(({ version }) => version ?? []));
  return `A2A ${spoken.size > 1 ? '1.0 and 0.3' : generation === '1.0' ? ([...spoken][0] ?? generation) : generation}`;
}

/** Best first (§8.3.2), without repeats. */
export function readInterfaces(card: Located): DeclaredInterface[] {
  const generation = generationOf(card);
  const cardVersion = card.get('protocolVersion').text;
  const current = card
    .get('supportedInterfaces')
    .items.map((entry) =>
      declare(
        entry,
        entry.get('protocolBinding', 'transport'),
        entry.get('protocolVersion').text || cardVersion || '1.0',
      ),
    );
  const legacyVersion = cardVersion || (generation === '1.0' ? '0.3' : generation);
  const legacy = [
    ...(card.get('url').present ? [declare(card, card.get('preferredTransport'), legacyVersion)] : []),
    ...card
      .get('additionalInterfaces')
      .items.map((entry) => declare(entry, entry.get('transport', 'protocolBinding'), legacyVersion)),
  ];
  const unique = new Map<string, DeclaredInterface>();
  for (const entry of generation === '1.0' ? [...current, ...legacy] : [...legacy, ...current]) {
    const key = [entry.url.text, entry.bindingName, entry.version ?? entry.versionName, entry.tenant].join(' ');
    unique.getOrInsert(key, entry);
  }
  return [...unique.values()];
}

function declare(entry: Located, bindingField: Located, versionName: string): DeclaredInterface {
  const written = bindingField.text || BINDING_NAMES.jsonrpc;
  const binding = BINDING_SPELLINGS.get(written.toLowerCase().replace(/[^a-z0-9]/g, ''));
  return {
    url: typeof entry.value === 'string' ? entry : entry.get('url'),
    bindingField,
    bindingName: binding ? BINDING_NAMES[binding] : written,
    binding,
    versionName,
    version: versionOf(versionName),
    tenant: entry.get('tenant').text || undefined,
  };
}
