import { quoted } from '../../format';
import { httpUrl, isLoopbackHost, isPrivateHost, isWildcardHost } from '../../hosts';
import type { Report } from '../../rules/finding';
import { endpointUrl, HOST_AND_PORT } from '../endpoint-url';
import { endpointWarning } from '../endpoint-warning';
import type { Located } from '../located';
import { readInterfaces, type DeclaredInterface, type Generation } from '../read-interfaces';

/** Whether a client could dial the address exactly as it is written. */
export function hasValidUrl({ url: { text = '' }, binding }: DeclaredInterface): boolean {
  if (/\s/.test(text)) return false;
  if (!binding) return URL.canParse(text) || HOST_AND_PORT.test(text);
  if (binding === 'grpc') return endpointUrl(text, binding) !== undefined;
  return /^https?:\/\//i.test(text) && httpUrl(text) !== undefined;
}

export function checkInterfaces(
  card: Located,
  generation: Generation,
  cardUrl: string | undefined,
  report: Report,
): void {
  for (const entry of readInterfaces(card)) {
    checkAddress(entry, cardUrl, report);
    checkBinding(entry, generation, report);
  }
  const entries = card.get('supportedInterfaces').items;
  for (const owner of generation === '1.0' ? entries : [card]) {
    const { text = '', pointer, present } = owner.get('protocolVersion');
    if (!present) continue;
    if (!/^(1\.\d+|0\.[23])(\.\d+)?$/.test(text)) {
      report('card/unknown-version', `${quoted(text)} is not a version of A2A, such as "1.0" or "0.3".`, pointer);
    } else if (generation === '1.0' && /^1\.\d+\./.test(text)) {
      report(
        'card/patch-version',
        `"${text}" has a patch number. Did you mean "${text.replace(/\.\d+$/, '')}"?`,
        pointer,
      );
    }
  }
  if (generation === '0.3') checkMainInterface(card, report);
}

function checkAddress(entry: DeclaredInterface, cardUrl: string | undefined, report: Report): void {
  const { url: field, binding } = entry;
  if (typeof field.value !== 'string') return;
  if (!hasValidUrl(entry)) {
    const guess = binding && endpointUrl(field.value, binding, cardUrl);
    const expected = binding === 'grpc' ? 'neither a URL nor host:port' : 'not an absolute http(s) URL';
    const hint = guess ? ` Did you mean ${quoted(guess)}?` : '';
    return report('card/interface-url', `${quoted(field.value)} is ${expected}.${hint}`, field.pointer);
  }
  const url = binding && endpointUrl(field.value, binding, cardUrl);
  if (!url) return;
  const warning = endpointWarning({ url, binding }, cardUrl);
  if (warning) report(warning.rule, warning.message, field.pointer);
  const { hostname, host } = new URL(url);
  if (/^http:/i.test(field.value) && !isLoopbackHost(hostname) && !isWildcardHost(hostname)) {
    report(
      'transport/no-tls',
      `Calls to ${host} would travel without TLS.`,
      field.pointer,
      isPrivateHost(hostname) ? 'warning' : undefined,
    );
  }
}

function checkBinding(
  { bindingField, binding, bindingName }: DeclaredInterface,
  generation: Generation,
  report: Report,
): void {
  const written = bindingField.text;
  if (!written || (binding ? written === bindingName : URL.canParse(written))) return;
  const advice = binding
    ? ` Did you mean "${bindingName}"?`
    : generation === '1.0'
      ? ' A custom one should be a URI.'
      : '';
  report('card/custom-binding-not-uri', `${quoted(written)} is not a standard binding.${advice}`, bindingField.pointer);
}

function checkMainInterface(card: Located, report: Report): void {
  const [url, transport, additional] = [
    card.get('url'),
    card.get('preferredTransport'),
    card.get('additionalInterfaces'),
  ];
  if (!url.present) return;
  if (!transport.present) {
    report(
      'card/preferred-transport-missing',
      'The card does not say which binding its "url" speaks.',
      transport.pointer,
    );
  }
  const isMain = (entry: Located): boolean =>
    entry.get('url').text === url.text && entry.get('transport').text === (transport.text ?? 'JSONRPC');
  if (additional.items.length > 0 && !additional.items.some(isMain)) {
    report(
      'card/main-interface-unlisted',
      '"additionalInterfaces" does not repeat the main URL and its binding.',
      additional.pointer,
    );
  }
}
