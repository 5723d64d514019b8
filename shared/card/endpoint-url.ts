import { httpUrl } from '../hosts';
import type { Binding } from '../protocol/wire';
import { typedUrl } from './address';

export const HOST_AND_PORT = /^(\[[\da-f:.]+\]|[\w.-]+):\d{1,5}(\/|$)/i;

/** The URL to dial for what a card wrote, or nothing when that is no address at all. */
export function endpointUrl(written: string, binding: Binding, cardUrl?: string): string | undefined {
  const text = written.trim();
  let url = httpUrl(text);
  if (!url && text.startsWith('/') && cardUrl) url = httpUrl(text, cardUrl);
  if (!url) {
    const bare = text.replace(/^(grpcs?:\/\/|dns:\/\/\/)/i, '');
    if (!HOST_AND_PORT.test(bare) || !httpUrl(`http://${bare}`)) return undefined;
    url = typedUrl(text);
    // Nothing in `host:port` says whether to use TLS, so a host is reached in the way that its card was.
    const card = httpUrl(cardUrl);
    if (bare === text && card?.hostname === url.hostname && !/:443(\/|$)/.test(text)) {
      url = new URL(`${card.protocol}//${text}`);
    }
  }
  if (binding === 'grpc')
    return `${url.protocol}//${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
  url.hash = '';
  return url.href;
}

/** `url` moved to the machine that served the card. gRPC keeps its own port. */
export function atCardOrigin(url: string, binding: Binding, cardUrl: string): string {
  const moved = new URL(url);
  const card = new URL(cardUrl);
  if (binding !== 'grpc') return card.origin + moved.pathname + moved.search;
  moved.hostname = card.hostname;
  return endpointUrl(moved.href, binding)!;
}
